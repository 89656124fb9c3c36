package dev.sluice.sql;

import dev.sluice.internal.LongNeedle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Works on ranges of UTF-8 bytes, where a character is a code point. */
final class Utf8 {
  /** The most bytes that share a word with their count. */
  static final int LONGEST_SHORT = Long.BYTES - 1;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = ONES << 7;

  private Utf8() {}

  /** Whether all the bytes behind some texts are ASCII, so that a byte is a character. */
  static boolean isAscii(Slots texts) {
    return isAscii(texts.bytes, 0, texts.byteCount);
  }

  static boolean isAscii(byte[] bytes, int start, int end) {
    long seen = 0;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      seen |= (long) WORD.get(bytes, at);
    }
    for (; at < end; at++) {
      seen |= bytes[at];
    }
    return (seen & HIGH_BITS) == 0;
  }

  /** Copies bytes, flipping the case of the ASCII letters in {@code [first, first + 26)}. */
  static void flipCase(byte[] source, byte[] target, int length, char first) {
    long fromFirst = (0x80 - first) * ONES;
    long pastLast = (0x80 - first - 26) * ONES;
    for (int at = 0; at < length; at += Long.BYTES) {
      long word = (long) WORD.get(source, at);
      long low = word & ~HIGH_BITS;
      long letters = (low + fromFirst) & ~(low + pastLast) & ~word & HIGH_BITS;
      WORD.set(target, at, word ^ (letters >>> 2));
    }
  }

  /** Up to the first eight bytes of a text, with zeros after its end. */
  static long head(Slots texts, int i) {
    int length = texts.length(i);
    if (length == 0) {
      return 0;
    }
    long word = (long) WORD.get(texts.bytes, texts.starts[i]);
    return word & (-1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - length)));
  }

  /** A word that equals another text's just when the texts are equal, if either is short. */
  static long shortKey(Slots texts, int i) {
    long length = Math.min(texts.length(i), Long.BYTES);
    long word = length == 0 ? 0 : (long) WORD.get(texts.bytes, texts.starts[i]);
    long kept = Math.min(length, LONGEST_SHORT) * Byte.SIZE;
    return (word & ((1L << kept) - 1)) | length << (LONGEST_SHORT * Byte.SIZE);
  }

  static boolean equal(Slots a, int i, Slots b, int j) {
    return a.length(i) == b.length(j)
        && (a.length(i) <= Long.BYTES
            ? head(a, i) == head(b, j)
            : Arrays.equals(a.bytes, a.starts[i], a.ends[i], b.bytes, b.starts[j], b.ends[j]));
  }

  static boolean startsCharacter(byte b) {
    return (b & 0xC0) != 0x80;
  }

  static int length(byte[] bytes, int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += startsCharacter(bytes[at]) ? 1 : 0;
    }
    return count;
  }

  static int length(Slots texts, int i) {
    return length(texts.bytes, texts.starts[i], texts.ends[i]);
  }

  /** The offset so many characters on from {@code start}, or {@code end} if that comes first. */
  static int advance(byte[] bytes, int start, int end, long characters) {
    int at = start;
    for (long n = 0; n < characters && at < end; n++) {
      do {
        at++;
      } while (at < end && !startsCharacter(bytes[at]));
    }
    return at;
  }

  /** The offset of the character before {@code at}, and no less than {@code start}. */
  static int previous(byte[] bytes, int start, int at) {
    int before = at - 1;
    while (before > start && !startsCharacter(bytes[before])) {
      before--;
    }
    return before;
  }

  /** Whether the bytes at an offset, up to {@code end}, begin with a text. */
  static boolean matchesAt(byte[] bytes, int at, int end, Slots needle, int j) {
    int length = needle.length(j);
    return length <= end - at
        && Arrays.equals(bytes, at, at + length, needle.bytes, needle.starts[j], needle.ends[j]);
  }

  /** The first offset in the range at which a text lies, or -1. */
  static int indexOf(byte[] bytes, int start, int end, Slots needle, int j) {
    if (needle.length(j) == 0) {
      return start;
    }
    if (needle.length(j) > LongNeedle.LONGEST_SHORT && needle.length(j) <= end - start) {
      return new LongNeedle(Arrays.copyOfRange(needle.bytes, needle.starts[j], needle.ends[j]))
          .indexIn(at -> bytes[at], start, end);
    }
    byte first = needle.bytes[needle.starts[j]];
    for (int at = start, last = end - needle.length(j); at <= last; at++) {
      if (bytes[at] == first && matchesAt(bytes, at, end, needle, j)) {
        return at;
      }
    }
    return -1;
  }

  /** The offset after the leading spaces and control characters, which casts ignore. */
  static int skipBlanks(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The offset before the trailing spaces and control characters. */
  static int dropBlanks(byte[] bytes, int start, int end) {
    int at = end;
    while (at > start && isBlank(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  private static boolean isBlank(byte b) {
    return (b >= 0 && b <= ' ') || b == Byte.MAX_VALUE;
  }
}
