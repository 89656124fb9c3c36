package dev.sluice.internal;

import java.util.function.IntUnaryOperator;

/**
 * Knuth, Morris and Pratt's search, which reads each byte of a text once. Comparing a long needle
 * at every likely place can take the product of the two lengths.
 */
public final class LongNeedle {
  /** Up to this length, a comparison at every place costs no more. */
  public static final int LONGEST_SHORT = 64;

  private final byte[] bytes;

  /** For each prefix, the length of the longest shorter one that also ends it. */
  private final int[] borders;

  public LongNeedle(byte[] bytes) {
    this.bytes = bytes;
    borders = new int[bytes.length];
    for (int i = 1; i < bytes.length; i++) {
      borders[i] = extend(borders[i - 1], bytes[i]);
    }
  }

  /** Its first place in a range of a text that is given byte by byte, or -1. */
  public int indexIn(IntUnaryOperator text, int from, int to) {
    int matched = 0;
    for (int at = from; at < to; at++) {
      matched = extend(matched, (byte) text.applyAsInt(at));
      if (matched == bytes.length) {
        return at + 1 - matched;
      }
    }
    return -1;
  }

  private int extend(int matched, byte next) {
    int length = matched;
    while (length > 0 && bytes[length] != next) {
      length = borders[length - 1];
    }
    return bytes[length] == next ? length + 1 : 0;
  }
}
