package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Condition;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that start with any of a few short prefixes of one length, in one pass. */
record ShortPrefixes(SmallSet prefixes, int length) implements ValueTest {
  /** The test of these ORed terms, or null unless they are all such prefixes of one column. */
  static @Nullable ShortPrefixes of(List<Condition> terms) {
    if (terms.isEmpty() || !(terms.getFirst() instanceof Condition.Match first)) {
      return null;
    }
    int length = first.text().getBytes(UTF_8).length;
    long[] words = new long[terms.size()];
    for (int i = 0; i < words.length; i++) {
      if (!(terms.get(i) instanceof Condition.Match match)
          || match.kind() != Condition.Match.Kind.PREFIX
          || !match.column().equals(first.column())) {
        return null;
      }
      byte[] bytes = match.text().getBytes(UTF_8);
      if (bytes.length != length || !Affix.headShows(bytes)) {
        return null;
      }
      words[i] = new Needle(bytes).word(0) & Bits.lowestBytes(length);
    }
    SmallSet set = SmallSet.tryOf(words, words.length);
    return set == null ? null : new ShortPrefixes(set, length);
  }

  @Override
  public Sieve open(Values values) {
    Sieve listed = new HeadTest(prefixes, Bits.lowestBytes(length)).open(values);
    return (morsel, live) -> {
      int rows = morsel.rowCount();
      if (values instanceof Values.Bytes column
          && column.offsets().width() == Integer.BYTES
          && StringWords.suits(morsel, live)
          && 2 * Bits.count(live, morsel.wordCount()) > rows
          && column.offsets().get((long) morsel.firstRow() + rows)
              <= column.data().byteSize() - Long.BYTES) {
        new StringWords(column, morsel.firstRow(), morsel.wordCount())
            .keepLength(length, true, live);
        byte[] flags = Scratch.ofThread().flagsByRow;
        Apart.run(
            () -> flagEvery(column.offsets().from(morsel.firstRow()), column.data(), rows, flags));
        Flags.keep(live, 0, morsel.wordCount(), flags);
      } else {
        listed.keep(morsel, live);
      }
    };
  }

  private void flagEvery(Offsets starts, MemorySegment dataSegment, int rows, byte[] flags) {
    MemorySegment offsets = Segments.local(starts.segment());
    MemorySegment data = Segments.local(dataSegment);
    long mask = Bits.lowestBytes(length);
    for (int row = 0; row < rows; row++) {
      flags[row] =
          (byte)
              prefixes.holds(
                  data.get(JAVA_LONG_UNALIGNED, offsets.get(JAVA_INT_UNALIGNED, 4L * row)) & mask);
    }
  }
}
