package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;

/** Growable UTF-8 text that makes no garbage for numbers and bytes. */
public final class TextBuffer {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;
  private static final long EIGHT_DIGITS = 100_000_000;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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
    int least = leastDigits;
    long low = number;
    if (number >= EIGHT_DIGITS || leastDigits > Long.BYTES) {
      appendDigits(number / EIGHT_DIGITS, Math.max(1, leastDigits - Long.BYTES));
      low = number % EIGHT_DIGITS;
      least = Long.BYTES;
    }
    long digits = eightDigits(low);
    int zeros =
        Math.min(Long.numberOfTrailingZeros(digits) / Byte.SIZE, Long.BYTES - Math.max(1, least));
    reserve(Long.BYTES);
    WORD.set(bytes, length, (digits + Bits.repeated((byte) '0')) >>> (zeros * Byte.SIZE));
    length += Long.BYTES - zeros;
    return this;
  }

  /**
   * A digit in each byte, the first lowest. It halves the number three times, all parts at once.
   */
  private static long eightDigits(long number) {
    long high = (number * 109_951_163) >>> 40;
    long fours = high | (number - 10_000 * high) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long twos = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (twos - 10 * tens) << 8;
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
