package dev.sluice.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * One result per row, as a byte that is 0 or 1. A loop that stores bytes has no chain from row to
 * row, unlike one that shifts bits into a word, so the processor overlaps its rows.
 */
public final class Flags {
  private static final VarHandle EIGHT =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** Multiplying by this gathers the low bit of each of eight bytes in the top byte. */
  private static final long GATHER_BITS = 0x0102040810204080L;

  private Flags() {}

  /**
   * Keeps the flagged rows in some words of a bitmap. The flags start at the first of those words.
   */
  public static void keep(long[] live, int firstWord, int words, byte[] flags) {
    narrow(live, firstWord, words, flags, 0);
  }

  /** Clears them instead. */
  public static void clear(long[] live, int firstWord, int words, byte[] flags) {
    narrow(live, firstWord, words, flags, -1L);
  }

  private static void narrow(long[] live, int firstWord, int words, byte[] flags, long flip) {
    for (int w = 0; w < words; w++) {
      if (live[firstWord + w] != 0) {
        live[firstWord + w] &= word(flags, w) ^ flip;
      }
    }
  }

  /** The flags of word {@code w}, as bits. */
  public static long word(byte[] flags, int w) {
    int at = w * Long.SIZE;
    return eight(flags, at)
        | eight(flags, at + 8) << 8
        | eight(flags, at + 16) << 16
        | eight(flags, at + 24) << 24
        | eight(flags, at + 32) << 32
        | eight(flags, at + 40) << 40
        | eight(flags, at + 48) << 48
        | eight(flags, at + 56) << 56;
  }

  private static long eight(byte[] flags, int at) {
    return ((long) EIGHT.get(flags, at) * GATHER_BITS) >>> 56;
  }
}
