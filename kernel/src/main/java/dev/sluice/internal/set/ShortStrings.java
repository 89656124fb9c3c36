package dev.sluice.internal.set;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.type.Domain;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Strings, looked up by their {@linkplain ByteCells#head heads} as if they were integers.
 *
 * @param whole settles the rows that pass, if some keys are longer than a head
 */
record ShortStrings(WordSet heads, @Nullable KeyTable whole) implements KeyIndex {
  /** Among more long keys than this, heads rule out too few rows to repay a second lookup. */
  private static final int MAX_LONG_KEYS = 64;

  static KeyIndex orTable(KeyWords keys, Domain domain) {
    KeyWords heads = new KeyWords();
    int longKeys = 0;
    for (int at = 0; at < keys.size && longKeys <= MAX_LONG_KEYS; at = keys.skip(at, domain)) {
      int length = (int) keys.words[at];
      heads.add(ByteCells.head(length == 0 ? 0 : keys.words[at + 1], length));
      longKeys += length > ByteCells.HEAD_BYTES ? 1 : 0;
    }
    KeyTable whole = longKeys == 0 ? null : KeyTable.of(keys, List.of(domain));
    return whole != null && longKeys > MAX_LONG_KEYS
        ? whole
        : new ShortStrings(WordSet.of(heads.words, heads.size), whole);
  }

  @Override
  public long size() {
    return whole == null ? heads.size() : whole.size();
  }

  @Override
  public KeyWords keys() {
    if (whole != null) {
      return whole.keys();
    }
    KeyWords all = heads.keys();
    KeyWords strings = new KeyWords();
    for (int i = 0; i < all.size; i++) {
      byte[] head =
          ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(all.words[i]).array();
      strings.add(Arrays.copyOf(head, head[ByteCells.HEAD_BYTES]));
    }
    return strings;
  }

  @Override
  public Probe probe(List<KeyColumn> columns) {
    Probe byHead = heads.probe(columns);
    if (whole == null) {
      return byHead;
    }
    Probe byWhole = whole.probe(columns);
    return (base, live) -> byWhole.matches(base, byHead.matches(base, live));
  }
}
