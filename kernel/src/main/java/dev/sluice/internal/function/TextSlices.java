package dev.sluice.internal.function;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;

/** Kernels that take a part of a text, and copy nothing. */
public final class TextSlices {
  private static final Kernel OF_BYTES =
      Kernel.slicing(
          (in, out, i) -> {
            long from = skipped(in[1].longs[i], in[0].length(i));
            int first = (int) Math.min(in[0].starts[i] + Math.max(0, from), in[0].ends[i]);
            out.setRange(
                i, first, (int) Math.min(first + taken(from, in[2].longs[i]), in[0].ends[i]));
          });

  private static final Kernel OF_CHARACTERS =
      Kernel.slicing(
          (in, out, i) -> {
            Slots text = in[0];
            long from = skipped(in[1].longs[i], in[1].longs[i] < 0 ? Utf8.length(text, i) : 0);
            int first =
                from <= 0
                    ? text.starts[i]
                    : Utf8.advance(text.bytes, text.starts[i], text.ends[i], from);
            out.setRange(
                i,
                first,
                Utf8.advance(text.bytes, first, text.ends[i], taken(from, in[2].longs[i])));
          });

  /**
   * With longer texts, looking at the start of each is sooner done than looking at all their bytes.
   */
  private static final int MOST_BYTES_SCANNED = 32;

  /** Takes a start, from 1 or back from -1, and a length. */
  public static final Kernel SUBSTRING =
      Kernel.of(
              Traits.UNKNOWN,
              (in, out) -> {
                boolean scanned =
                    in[0].type.is(Type.Kind.BINARY)
                        || in[0].byteCount <= MOST_BYTES_SCANNED * out.count;
                (scanned && Texts.isByteWise(in[0]) ? OF_BYTES : OF_CHARACTERS).apply(in, out);
              })
          .total(2);

  public static final Kernel RIGHT = Kernel.slicing(TextSlices::lastCharacters).total(2);

  /** Takes a separator, and the number of a part, from 1 or back from -1. */
  public static final Kernel SPLIT_PART = Kernel.slicing(TextSlices::splitPart);

  /** Takes a separator, and how many parts to keep from the start, or from the end if negative. */
  public static final Kernel SUBSTRING_INDEX = Kernel.slicing(TextSlices::substringIndex).total(5);

  private TextSlices() {}

  /** Takes the characters to remove. */
  public static Kernel trim(boolean leading, boolean trailing) {
    return Kernel.slicing(
            (in, out, i) -> {
              byte[] bytes = in[0].bytes;
              int start = in[0].starts[i];
              int end = in[0].ends[i];
              byte sole = in[1].length(i) == 1 ? in[1].bytes[in[1].starts[i]] : -1;
              if (sole >= 0) {
                start = leading ? skip(bytes, start, end, sole) : start;
                while (trailing && start < end && bytes[end - 1] == sole) {
                  end--;
                }
              } else {
                while (leading
                    && start < end
                    && isAmong(bytes, start, Utf8.advance(bytes, start, end, 1), in[1], i)) {
                  start = Utf8.advance(bytes, start, end, 1);
                }
                while (trailing
                    && start < end
                    && isAmong(bytes, Utf8.previous(bytes, start, end), end, in[1], i)) {
                  end = Utf8.previous(bytes, start, end);
                }
              }
              out.setRange(i, start, end);
            })
        .total(3);
  }

  /** The offset after a run of one byte. */
  private static int skip(byte[] bytes, int start, int end, byte unwanted) {
    int at = start;
    int run;
    do {
      run = Long.numberOfTrailingZeros(Utf8.word(bytes, at) ^ Bits.repeated(unwanted)) / Byte.SIZE;
      at += run;
    } while (run == Long.BYTES && at < end);
    return Math.min(at, end);
  }

  private static boolean isAmong(byte[] bytes, int start, int end, Slots characters, int i) {
    for (int at = characters.starts[i]; at + end - start <= characters.ends[i]; at++) {
      if (characters.bytes[at] == bytes[start]
          && Arrays.equals(bytes, start, end, characters.bytes, at, at + end - start)) {
        return true;
      }
    }
    return false;
  }

  /** How many characters precede a substring. It is negative if that starts before the text. */
  private static long skipped(long start, int length) {
    return start >= 0 ? Math.max(0, start - 1) : start + length;
  }

  private static long taken(long skipped, long length) {
    return Math.max(0, length + Math.min(0, skipped));
  }

  private static void lastCharacters(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    int end = text.ends[i];
    int start = end - Math.clamp(in[1].longs[i], 0, text.length(i));
    if (!Utf8.isAscii(text.bytes, start, end)) {
      start = end;
      for (long n = in[1].longs[i]; n > 0 && start > text.starts[i]; n--) {
        start = Utf8.previous(text.bytes, text.starts[i], start);
      }
    }
    out.setRange(i, start, end);
  }

  private static void splitPart(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    int width = in[1].length(i);
    long number = in[2].longs[i];
    if (number == 0) {
      throw new RowFailure("split_part counts from 1, or back from -1");
    }
    if (number < 0) {
      for (int at = text.starts[i]; at >= 0; at = afterSeparator(in, i, at)) {
        number++;
      }
      number++;
    }
    int start = number > 0 ? text.starts[i] : -1;
    for (; number > 1 && start >= 0; number--) {
      start = afterSeparator(in, i, start);
    }
    int next = start < 0 ? -1 : afterSeparator(in, i, start);
    out.setRange(i, start < 0 ? text.ends[i] : start, next < 0 ? text.ends[i] : next - width);
  }

  private static int afterSeparator(Slots[] in, int i, int from) {
    int at = in[1].length(i) == 0 ? -1 : Texts.find(in[0], from, in[1], i);
    return at < 0 ? -1 : at + in[1].length(i);
  }

  /** Occurrences of the separator may overlap here, unlike in split_part. */
  private static void substringIndex(Slots[] in, Slots out, int i) {
    int start = in[0].starts[i];
    int end = in[0].ends[i];
    long count = in[1].length(i) == 0 ? 0 : in[2].longs[i];
    int at = count > 0 ? start - 1 : end;
    for (long n = Math.abs(count); n > 0; n--) {
      if (count > 0) {
        at = Texts.find(in[0], at + 1, in[1], i);
      } else {
        do {
          at--;
        } while (at >= start && !Utf8.matchesAt(in[0].bytes, at, end, in[1], i));
      }
      if (at < start) {
        out.setRange(i, start, end);
        return;
      }
    }
    out.setRange(
        i, count >= 0 ? start : at + in[1].length(i), count > 0 ? at : count < 0 ? end : start);
  }
}
