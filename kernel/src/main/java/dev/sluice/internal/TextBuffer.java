package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;

/** Growable UTF-8 text that makes no garbage for numbers and bytes. */
public final class TextBuffer {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;
  private static final int MAX_LONG_DIGITS = 19;

  private byte[] bytes = new byte[64];
  private int length;

  /** The array whose first {@link #length()} bytes are the text. Appending may replace it. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Drops all but the first bytes. */
  public void truncate(int newLength) {
    length = Objects.checkIndex(newLength, length + 1);
  }

  /** Appends one byte, given as an ASCII character. */
  public TextBuffer append(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
    return this;
  }

  public TextBuffer append(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return append(encoded, 0, encoded.length);
  }

  public TextBuffer append(byte[] source, int offset, int count) {
    reserve(count);
    System.arraycopy(source, offset, bytes, length, count);
    length += count;
    return this;
  }

  public TextBuffer append(MemorySegment source, long offset, int count) {
    reserve(count);
    MemorySegment.copy(source, JAVA_BYTE, offset, bytes, length, count);
    length += count;
    return this;
  }

  public TextBuffer append(long number) {
    if (number == Long.MIN_VALUE) {
      return append(Long.toString(number));
    }
    if (number < 0) {
      append('-');
    }
    return appendDigits(Math.abs(number), 1);
  }

  /** Appends a number that is not negative, with leading zeros up to {@code leastDigits}. */
  public TextBuffer appendDigits(long number, int leastDigits) {
    int digits = 1;
    for (long power = 10; digits < MAX_LONG_DIGITS && number >= power; power *= 10) {
      digits++;
    }
    digits = Math.max(digits, leastDigits);
    reserve(digits);
    long rest = number;
    for (int i = length + digits - 1; i >= length; i--) {
      long tens = rest / 10;
      bytes[i] = (byte) ('0' + rest - tens * 10);
      rest = tens;
    }
    length += digits;
    return this;
  }

  /** Turns the text from an offset on into a JSON string. */
  public TextBuffer quoteAsJson(int from) {
    if (needsNoEscapes(from)) {
      reserve(1);
      System.arraycopy(bytes, from, bytes, from + 1, length++ - from);
      bytes[from] = '"';
      return append('"');
    }
    byte[] raw = Arrays.copyOfRange(bytes, from, length);
    length = from;
    append('"');
    for (byte b : raw) {
      switch (b) {
        case '"', '\\' -> append('\\').append((char) b);
        case '\n' -> append("\\n");
        case '\r' -> append("\\r");
        case '\t' -> append("\\t");
        default -> {
          if (b >= 0 && b < ' ') {
            append("\\u00" + HexFormat.of().toHexDigits(b));
          } else {
            append((char) b);
          }
        }
      }
    }
    return append('"');
  }

  private boolean needsNoEscapes(int from) {
    for (int i = from; i < length; i++) {
      if (bytes[i] == '"' || bytes[i] == '\\' || (bytes[i] >= 0 && bytes[i] < ' ')) {
        return false;
      }
    }
    return true;
  }

  private void reserve(int count) {
    if (count > bytes.length - length) {
      grow((long) length + count);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_LENGTH) {
      throw new DataException("a text is longer than 2 GB");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_LENGTH, Math.max(needed, 2L * bytes.length)));
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }
}
