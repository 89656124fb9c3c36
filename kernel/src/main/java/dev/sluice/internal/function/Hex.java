package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.util.HexFormat;

/** Writes and reads hexadecimal digits. It writes eight at a time, in the bytes of a word. */
public final class Hex {
  private static final long ONES = 0x0101010101010101L;

  /** In capitals. */
  public static final Kernel OF_BYTES =
      Kernel.perRow(
              (in, out, i) -> {
                TextEdits.checkSize(2L * in[0].length(i));
                write(in[0].bytes, in[0].starts[i], in[0].length(i), 'A', out, i);
              })
          .costing(6);

  /** In capitals, of the two's complement, with no leading zero. */
  public static final Kernel OF_LONG =
      Kernel.perRow(
              (in, out, i) -> {
                long value = in[0].longs[i];
                long bytes = Long.reverseBytes(value);
                int at = out.reserve(2 * Long.BYTES);
                Utf8.setWord(out.bytes, at, digits(bytes, 'A'));
                Utf8.setWord(out.bytes, at + Long.BYTES, digits(bytes >>> Integer.SIZE, 'A'));
                out.setRange(i, at + Long.numberOfLeadingZeros(value | 1) / 4, out.byteCount);
              })
          .total(4);

  /** NULL unless all are digits. An odd number of them has a zero put in front. */
  public static final Kernel TO_BYTES = Kernel.perRow(Hex::read).total(10);

  private Hex() {}

  /**
   * Sets a text to the digits of some bytes, after which their array has a word to spare.
   *
   * @param ten the digit for ten, in the letter case that is wanted
   */
  static void write(byte[] bytes, int start, int length, char ten, Slots out, int i) {
    int at = out.reserve(2L * length);
    byte[] target = out.bytes;
    for (int done = 0; done < length; done += Long.BYTES) {
      long word = Utf8.word(bytes, start + done);
      Utf8.setWord(target, at + 2 * done, digits(word, ten));
      Utf8.setWord(target, at + 2 * done + Long.BYTES, digits(word >>> Integer.SIZE, ten));
    }
    out.setRange(i, at, out.byteCount);
  }

  /** The digits of the low four bytes. */
  private static long digits(long word, char ten) {
    long spread = word & 0xFFFF_FFFFL;
    spread = (spread | spread << 16) & 0x0000_FFFF_0000_FFFFL;
    spread = (spread | spread << 8) & 0x00FF_00FF_00FF_00FFL;
    long nibbles = (spread >>> 4 | spread << 8) & 0xF * ONES;
    long letters = (nibbles + 6 * ONES) >>> 4 & ONES;
    return nibbles + '0' * ONES + letters * (ten - '0' - 10);
  }

  private static void read(Slots[] in, Slots out, int i) {
    byte[] text = in[0].bytes;
    int end = in[0].ends[i];
    int start = out.reserve((in[0].length(i) + 1) / 2);
    out.setRange(i, start, out.byteCount);
    int value = 0;
    for (int at = in[0].starts[i]; at < end; at++) {
      if (!HexFormat.isHexDigit(text[at])) {
        out.setNull(i);
        return;
      }
      value = value << 4 | HexFormat.fromHexDigit(text[at]);
      out.bytes[out.byteCount - (end - at + 1) / 2] = (byte) value;
    }
  }
}
