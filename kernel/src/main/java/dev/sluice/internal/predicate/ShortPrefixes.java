package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Condition;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that start with any of a few short prefixes of one length, in one pass. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ShortPrefixes(SmallSet prefixes, long[] keys, int length) implements ValueTest {
  /** The test of these ORed terms, or null unless they are all such prefixes of one column. */
  static @Nullable ShortPrefixes of(List<Condition> terms) {
    if (terms.isEmpty() || !(terms.getFirst() instanceof Condition.Match first)) {
      return null;
    }
    int length = first.text().getBytes(UTF_8).length;
    long[] keys = new long[terms.size()];
    for (int i = 0; i < keys.length; i++) {
      if (!(terms.get(i) instanceof Condition.Match match)
          || match.kind() != Condition.Match.Kind.PREFIX
          || !match.column().equals(first.column())) {
        return null;
      }
      byte[] bytes = match.text().getBytes(UTF_8);
      if (bytes.length != length || !Affix.headShows(bytes)) {
        return null;
      }
      keys[i] = new Needle(bytes).word(0) & Bits.lowestBytes(length);
    }
    SmallSet set = SmallSet.tryOf(keys, keys.length);
    return set == null ? null : new ShortPrefixes(set, keys, length);
  }

  @Override
  public Sieve open(Values values) {
    long mask = Bits.lowestBytes(length);
    CellTest byWord =
        (data, start, size) ->
            prefixes.holds(data.get(JAVA_LONG_UNALIGNED, start) & mask)
                & ((length - 1 - size) >>> 31);
    Sieve listed = byWord.open(values, new HeadTest(prefixes, mask).open(values));
    return (morsel, live) -> {
      int rows = morsel.rowCount();
      if (values instanceof Values.Bytes column
          && column.offsets().width() == Integer.BYTES
          && keys.length <= RangeVectors.MOST_KEYS
          && StringLengths.suits(morsel, live)
          && 2 * Bits.count(live, morsel.wordCount()) > rows
          && column.offsets().get((long) morsel.firstRow() + rows)
              <= column.data().byteSize() - Long.BYTES) {
        StringLengths.keep(column, morsel, length, true, live);
        Apart.run(
            () -> keepEvery(column.offsets().from(morsel.firstRow()), column.data(), rows, live));
      } else {
        listed.keep(morsel, live);
      }
    };
  }

  private void keepEvery(Offsets starts, MemorySegment data, int rows, long[] live) {
    int[] heads = Scratch.ofThread().starts;
    for (int row = 0; row < rows; row += Scratch.BLOCK_ROWS) {
      int count = Math.min(Scratch.BLOCK_ROWS, rows - row);
      readHeads(starts.segment().asSlice(4L * row), data, count, heads);
      RangeVectors.keepAmong(heads, (int) Bits.lowestBytes(length), keys, live, row, count);
    }
  }

  private static void readHeads(
      MemorySegment offsetSegment, MemorySegment dataSegment, int rows, int[] heads) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    for (int row = 0; row < rows; row++) {
      heads[row] = data.get(JAVA_INT_UNALIGNED, offsets.get(JAVA_INT_UNALIGNED, 4L * row));
    }
  }
}
