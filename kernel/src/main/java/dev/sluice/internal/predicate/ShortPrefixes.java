package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Condition;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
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
    if (!(values instanceof Values.Bytes column) || column.offsets().width() != Integer.BYTES) {
      return listed;
    }
    Region data = new Region(column.data());
    return (morsel, live) -> {
      int rows = morsel.rowCount();
      if (2 * Bits.count(live, morsel.wordCount()) < rows) {
        listed.keep(morsel, live);
        return;
      }
      long first = morsel.firstRow();
      Objects.checkFromToIndex(0, column.offsets().get(first + rows), data.size());
      Scratch block = Scratch.ofThread();
      for (int base = 0; base < rows; base += Scratch.BLOCK_ROWS) {
        int count = Math.min(Scratch.BLOCK_ROWS, rows - base);
        MemorySegment offsets = column.offsets().segment().asSlice((first + base) * Integer.BYTES);
        readStarts(offsets, data, count, block.keys);
        prefixes.find(block, count);
        Flags.keep(live, base / Long.SIZE, Bits.words(count), block.hits);
      }
    };
  }

  /** Reads each cell's first bytes. One that is too short gets high bits, which no prefix has. */
  private void readStarts(MemorySegment offsetSegment, Region data, int rows, long[] starts) {
    MemorySegment offsets = Segments.local(offsetSegment);
    long mask = Bits.lowestBytes(length);
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      int start = offsets.get(JAVA_INT_UNALIGNED, 4L * row);
      int size = offsets.get(JAVA_INT_UNALIGNED, 4L * row + 4) - start;
      signs |= size;
      starts[row] = (data.word(start) & mask) | (long) (size - length) >> 63;
    }
    Offsets.checkAscending(signs);
  }
}
