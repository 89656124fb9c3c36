package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.KeyColumn;
import dev.sluice.internal.set.KeyIndex;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.util.Arrays;
import java.util.List;

/** Chooses how to look one column up in a key set or an {@code in} list. */
final class KeyTests {

  private KeyTests() {}

  static ValueTest of(KeyIndex index, Domain domain) {
    ValueTest lookup = values -> sieve(index, List.of(values));
    if (index.size() == 0) {
      return ValueTest.NONE;
    }
    if (domain.hasWordKeys()) {
      return index.size() <= IntegerRange.MAX_APART
              && domain instanceof Counted counted
              && counted.kind() != Counted.Kind.BOOLEAN
          ? anyOf(index.keys().toArray(), counted)
          : lookup;
    }
    return index.size() <= SmallSet.MAX_KEYS && !(domain instanceof Domain.OnlyNull)
        ? byHeads(index.keys().strings(), lookup)
        : lookup;
  }

  static ValueTest.Sieve sieve(KeyIndex index, List<Values> columns) {
    return index.probes(columns.stream().map(KeyColumn::of).toList()).stream()
        .<ValueTest.Sieve>map(BlockSieve::new)
        .reduce(ValueTest.Sieve::andThen)
        .orElseThrow();
  }

  private static ValueTest anyOf(long[] keys, Counted domain) {
    // A key of a wider type would wrap around into this one.
    return IntegerRange.anyOf(
        Arrays.stream(keys)
            .filter(domain::holds)
            .mapToObj(key -> new IntegerRange(key, key))
            .toList());
  }

  private static ValueTest byHeads(List<byte[]> keys, ValueTest lookup) {
    if (keys.size() == 1) {
      return Affix.whole(keys.getFirst());
    }
    long[] words =
        keys.stream()
            .mapToLong(key -> ByteCells.head(new Needle(key).word(0), key.length))
            .toArray();
    int longest = keys.stream().mapToInt(key -> key.length).max().orElseThrow();
    SmallSet set = SmallSet.tryOf(words, words.length);
    if (set == null) {
      return lookup;
    }
    HeadTest heads = new HeadTest(set, -1L);
    if (longest <= ByteCells.HEAD_BYTES) {
      CellTest byHead =
          (data, start, length) ->
              set.holds(ByteCells.head(data.get(JAVA_LONG_UNALIGNED, start), length));
      return values -> byHead.open(values, heads.open(values));
    }
    ValueTest general = values -> heads.open(values).andThen(lookup.open(values));
    CellTest byWords = longest <= CellTest.REACH ? FewTexts.of(keys) : null;
    return byWords == null ? general : values -> byWords.open(values, general.open(values));
  }
}
