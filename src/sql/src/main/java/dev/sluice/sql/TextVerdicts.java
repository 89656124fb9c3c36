package dev.sluice.sql;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Computation.Evaluator;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Remembers what a test of one text column said of short values, so that a column of categories is
 * computed about once per value though it has no dictionary. It belongs to one thread at a time.
 *
 * <p>A value is known by its length and its first and last eight bytes, which are all of it.
 */
final class TextVerdicts {
  /** Fewer live rows than this do not repay the table. */
  static final int LEAST_ROWS = 1024;

  private static final int BLOCK_ROWS = 512;
  private static final int LONGEST = 2 * Long.BYTES;
  private static final int SLOT_BITS = 11;
  private static final int SLOTS = 1 << SLOT_BITS;
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** The table is resting while more than one row in this many misses it. */
  private static final int MISS_SHARE = 4;

  private static final int LONGEST_REST = 255;

  /** Stands for a length and a verdict in a free slot. No cell has it. */
  private static final long FREE = Long.MAX_VALUE;

  /**
   * A cell's bits in its first word, by length. A longer cell is never found, whatever its mask.
   */
  private final long[] masks =
      IntStream.range(0, 2 * LONGEST).mapToLong(Bits::lowestBytes).toArray();

  /** For each slot its first word, then twice its length plus one for TRUE. */
  private final long[] table = new long[2 * SLOTS];

  private final long[] lastWords = new long[SLOTS];

  /** The words and lengths of a block's rows. */
  private final long[] firsts = new long[BLOCK_ROWS];

  private final long[] lasts = new long[BLOCK_ROWS];
  private final int[] lengths = new int[BLOCK_ROWS];

  /** Whether the table takes values of more than eight bytes, which costs each row a load more. */
  private boolean twoWords;

  private int morselsToRest;
  private int nextRest;

  TextVerdicts() {
    Arrays.fill(table, FREE);
  }

  /** Tests a morsel of a column with 32-bit offsets, computing just the rows that are new. */
  void test(Values.Bytes column, Morsel morsel, long[] live, long[] nulls, Evaluator general) {
    if (morselsToRest > 0) {
      morselsToRest--;
      general.test(morsel, live, nulls);
      return;
    }
    int words = morsel.wordCount();
    long firstRow = morsel.firstRow();
    MemorySegment offsets = column.offsets().segment().asSlice(firstRow * Integer.BYTES);
    Region data = new Region(column.data());
    Objects.checkFromToIndex(0, column.offsets().get(firstRow + morsel.rowCount()), data.size());

    Scratch scratch = Scratch.ofThread();
    long[] present = scratch.borrowCopy(live, words);
    Cells.keepPresent(column, morsel.firstRow() / Long.SIZE, present, words);
    long[] unknown = scratch.borrowBitmap();
    Arrays.fill(unknown, 0, words, 0);
    // Short loops, as the processor overlaps more of their rows than it would of one long loop.
    for (int base = 0; base < morsel.rowCount(); base += BLOCK_ROWS) {
      int rows = Math.min(BLOCK_ROWS, morsel.rowCount() - base);
      MemorySegment block = offsets.asSlice((long) base * Integer.BYTES);
      readFirsts(block, data, rows);
      if (twoWords) {
        readLasts(block, data, rows);
        lookUpTwoWords(base, rows, scratch.flagsByRow, unknown);
      } else {
        lookUpOneWord(base, rows, scratch.flagsByRow, unknown);
      }
    }
    long[] computed = scratch.borrowBitmap();
    for (int w = 0; w < words; w++) {
      unknown[w] &= present[w];
      computed[w] = unknown[w] | (live[w] ^ present[w]);
      live[w] &= Flags.word(scratch.flagsByRow, w) & ~computed[w];
    }
    boolean missed = Bits.count(computed, words) * MISS_SHARE > Bits.count(present, words);
    morselsToRest = missed ? nextRest : 0;
    nextRest = missed ? Math.min(2 * nextRest + 1, LONGEST_REST) : 0;

    Watched watched = new Watched(morsel);
    general.test(watched, computed, nulls);
    Bits.or(live, computed, words);
    // A row that failed looks FALSE, and must fail again.
    for (int w = 0; w < words && !watched.failed; w++) {
      for (long rest = unknown[w] & ~nulls[w]; rest != 0; rest &= rest - 1) {
        int row = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        learn(offsets.get(JAVA_LONG_UNALIGNED, 4L * row), data, Bits.get(computed, row));
      }
    }
    scratch.giveBack(computed);
    scratch.giveBack(unknown);
    scratch.giveBack(present);
  }

  private void readFirsts(MemorySegment offsetSegment, Region data, int rows) {
    MemorySegment offsets = Segments.local(offsetSegment);
    for (int i = 0; i < rows; i++) {
      int start = offsets.get(JAVA_INT_UNALIGNED, 4L * i);
      int length = offsets.get(JAVA_INT_UNALIGNED, 4L * i + 4) - start;
      lengths[i] = length;
      firsts[i] = data.word(start) & masks[length & (masks.length - 1)];
    }
  }

  private void readLasts(MemorySegment offsetSegment, Region data, int rows) {
    MemorySegment offsets = Segments.local(offsetSegment);
    for (int i = 0; i < rows; i++) {
      lasts[i] = lastWord(data, offsets.get(JAVA_INT_UNALIGNED, 4L * i), lengths[i]);
    }
  }

  private void lookUpOneWord(int base, int rows, byte[] truths, long[] unknown) {
    for (int i = 0; i < rows; i++) {
      long first = firsts[i];
      int at = 2 * slot(first, 0);
      long verdict = table[at + 1];
      truths[base + i] = (byte) (verdict & 1);
      if (table[at] != first || verdict >>> 1 != lengths[i]) {
        Bits.set(unknown, base + i);
      }
    }
  }

  private void lookUpTwoWords(int base, int rows, byte[] truths, long[] unknown) {
    for (int i = 0; i < rows; i++) {
      long first = firsts[i];
      long last = lasts[i];
      int slot = slot(first, last);
      long verdict = table[2 * slot + 1];
      truths[base + i] = (byte) (verdict & 1);
      if (table[2 * slot] != first || lastWords[slot] != last || verdict >>> 1 != lengths[i]) {
        Bits.set(unknown, base + i);
      }
    }
  }

  /** The last eight bytes of a cell that has more, and otherwise zero. */
  private static long lastWord(Region data, long start, long length) {
    long isLong = (Long.BYTES - length) >> 63;
    return data.word(start + ((length - Long.BYTES) & isLong)) & isLong;
  }

  private static int slot(long first, long last) {
    return (int) (((first + last * SPREAD) * SPREAD) >>> (Long.SIZE - SLOT_BITS));
  }

  private void learn(long bounds, Region data, boolean truth) {
    long start = (int) bounds;
    long length = (bounds >> Integer.SIZE) - start;
    if (length <= LONGEST) {
      long first = data.word(start) & masks[(int) length];
      long last = lastWord(data, start, length);
      int slot = slot(first, last);
      table[2 * slot] = first;
      table[2 * slot + 1] = 2 * length + (truth ? 1 : 0);
      lastWords[slot] = last;
      twoWords |= length > Long.BYTES;
    }
  }

  /** Notes whether any row of a morsel fails. */
  private static final class Watched implements Morsel {
    private final Morsel morsel;
    private boolean failed;

    Watched(Morsel morsel) {
      this.morsel = morsel;
    }

    @Override
    public int firstRow() {
      return morsel.firstRow();
    }

    @Override
    public int rowCount() {
      return morsel.rowCount();
    }

    @Override
    public int wordCount() {
      return morsel.wordCount();
    }

    @Override
    public void fail(int row, Supplier<String> reason) {
      failed = true;
      morsel.fail(row, reason);
    }
  }
}
