package dev.sluice.internal;

import dev.sluice.Morsel;
import java.util.ArrayDeque;

/** Each thread's working arrays, so that a stream of small batches makes no garbage by the row. */
public final class Scratch {
  /** The rows that key lookups take at a time: their arrays fit the L1 cache. */
  public static final int BLOCK_ROWS = 1024;

  /** Vector stores may run this far past the last row. */
  private static final int SLACK = 16;

  private static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(Scratch::new);

  // Whoever uses one of these calls nothing else that does, so they need no borrowing.
  public final char[] rows = new char[Morsel.MAX_ROWS + SLACK];

  /** The rows that a gather has picked in its morsel, and the edges of their runs. */
  public final char[] picked = new char[Morsel.MAX_ROWS + SLACK];

  public final char[] edges = new char[Morsel.MAX_ROWS / 8];

  public final int[] positions = new int[Morsel.MAX_ROWS / 2];

  /** The offsets of some strings, as 32 bits. */
  public final int[] starts = new int[4 * BLOCK_ROWS + 1];

  public final long[] keys = new long[BLOCK_ROWS];
  public final long[] hashes = new long[BLOCK_ROWS];

  /**
   * The {@link Flags} of a block's rows, the same spread out to those rows' places, and a list of
   * those set. A stale flag does no harm, so long as it too is 0 or 1.
   */
  public final byte[] hits = new byte[BLOCK_ROWS];

  public final byte[] flagsByRow = new byte[Morsel.MAX_ROWS];

  public final char[] hitList = new char[BLOCK_ROWS + SLACK];

  /** Takes the result of loads that only warm the cache, so that the compiler keeps them. */
  public long sink;

  private final long[] hitWords = new long[BLOCK_ROWS / Long.SIZE];
  private final ArrayDeque<long[]> bitmaps = new ArrayDeque<>();

  private Scratch() {}

  public static Scratch ofThread() {
    return OF_THREAD.get();
  }

  /**
   * Lists the {@link #hits} among the first {@code count} rows of a block, and returns their
   * number.
   */
  public int listHits(int count) {
    int words = Bits.words(count);
    for (int w = 0; w < words; w++) {
      hitWords[w] = Flags.word(hits, w) & Bits.lowest(count - w * Long.SIZE);
    }
    int listed = Bits.count(hitWords, words);
    RowList.decode(hitWords, 0, words, listed, hitList);
    return listed;
  }

  /**
   * A bitmap for any morsel, with whatever bits its last user left. One that is not given back is
   * just garbage.
   */
  public long[] borrowBitmap() {
    long[] bitmap = bitmaps.pollLast();
    return bitmap != null ? bitmap : new long[Morsel.MAX_ROWS / Long.SIZE];
  }

  /** A bitmap that starts with a copy of some words. */
  public long[] borrowCopy(long[] words, int count) {
    long[] copy = borrowBitmap();
    System.arraycopy(words, 0, copy, 0, count);
    return copy;
  }

  public void giveBack(long[] bitmap) {
    bitmaps.addLast(bitmap);
  }
}
