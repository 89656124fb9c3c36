package dev.sluice.formats.json;

import static dev.sluice.formats.text.ByteWords.HIGH_BITS;
import static dev.sluice.formats.text.ByteWords.ONES;
import static dev.sluice.formats.text.ByteWords.SHORT;

import dev.sluice.formats.text.ByteWords;

/** Finds the ends of values in JSON text. Only the parser judges whether the text is valid. */
final class Text {

  private Text() {}

  static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  static int skipSpace(byte[] bytes, int from, int length) {
    int at = from;
    while (at < length && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The index after the closing quote of the string that opens at {@code start}. */
  static int stringEnd(byte[] bytes, int start, int length) {
    int at = start + 1;
    while (at < length && bytes[at] != '"') {
      at += bytes[at] == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, length);
  }

  /** The index of the first quote or backslash from {@code from}, in a valid string. */
  static int plainEnd(byte[] bytes, int from) {
    int at = from;
    for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long stops = stops(ByteWords.get(bytes, at));
      if (stops != 0) {
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
    while (bytes[at] != '"' && bytes[at] != '\\') {
      at++;
    }
    return at;
  }

  /** Eight bytes at once: the lowest bit set lies in the first quote or backslash. */
  private static long stops(long word) {
    long quotes = word ^ ('"' * ONES);
    long slashes = word ^ ('\\' * ONES);
    return (((quotes - ONES) & ~quotes) | ((slashes - ONES) & ~slashes)) & HIGH_BITS;
  }

  /** Copies bytes, and may overwrite some that follow them. */
  static void copy(byte[] from, int start, byte[] to, int at, int length) {
    if (length <= SHORT && start <= from.length - SHORT && at <= to.length - SHORT) {
      ByteWords.copyShort(from, start, to, at);
    } else {
      System.arraycopy(from, start, to, at, length);
    }
  }

  /** The index after a number or word in a valid record. */
  static int wordEnd(byte[] bytes, int start) {
    int at = start;
    while (bytes[at] > ' ' && bytes[at] != ',' && bytes[at] != '}' && bytes[at] != ']') {
      at++;
    }
    return at;
  }

  /** The index after any value in a valid record. */
  static int end(byte[] bytes, int start) {
    if (bytes[start] != '{' && bytes[start] != '[' && bytes[start] != '"') {
      return wordEnd(bytes, start);
    }
    int at = start;
    int depth = 0;
    do {
      byte next = bytes[at];
      depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      at = next == '"' ? stringEnd(bytes, at, bytes.length) : at + 1;
    } while (depth > 0);
    return at;
  }

  /** Copies a value without the space between its tokens, and returns the index after the copy. */
  static int copyCompact(byte[] bytes, int from, int to, byte[] out, int outFrom) {
    int filled = outFrom;
    for (int at = from; at < to; ) {
      if (bytes[at] == '"') {
        int end = stringEnd(bytes, at, to);
        System.arraycopy(bytes, at, out, filled, end - at);
        filled += end - at;
        at = end;
      } else {
        out[filled] = bytes[at];
        filled += isSpace(bytes[at++]) ? 0 : 1;
      }
    }
    return filled;
  }
}
