package dev.sluice.sql.pattern;

import dev.sluice.internal.expression.Utf8;

/**
 * Reads the characters that are one {@code char} to Java. The automata leave it every other: it may
 * start a match within a surrogate pair, and sees bytes that are not UTF-8 as it decodes them.
 */
final class Chars {
  static final int OTHER = -1;

  private Chars() {}

  /** The character at an offset before {@code end}, or {@link #OTHER}. */
  static int at(byte[] bytes, int at, int end) {
    int first = bytes[at];
    if (first >= 0) {
      return first;
    } else if (Utf8.startsPair(bytes, at, end)) {
      return (first & 0x1F) << 6 | (bytes[at + 1] & 0x3F);
    }
    int c = (first & 0x0F) << 12 | (bytes[at + 1] & 0x3F) << 6 | (bytes[at + 2] & 0x3F);
    boolean triple = (Utf8.word(bytes, at) & 0xC0C0F0) == 0x8080E0 && at + 2 < end;
    return triple && c >= 0x800 && !Character.isSurrogate((char) c) ? c : OTHER;
  }

  /** How many bytes a character has. */
  static int width(int c) {
    return c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
  }

  /** Whether a text has no {@link #OTHER}. */
  static boolean fill(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end) {
      long beyondAscii = Utf8.head(bytes, at, end - at) & Utf8.HIGH_BITS;
      at += Long.numberOfTrailingZeros(beyondAscii) / Byte.SIZE;
      if (beyondAscii != 0) {
        int c = at(bytes, at, end);
        if (c == OTHER) {
          return false;
        }
        at += width(c);
      }
    }
    return true;
  }
}
