package dev.sluice.internal.function;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Utf8;

/** Kernels that make new text. */
public final class TextEdits {
  /**
   * The most bytes that padding, repeating, replacing, joining or encoding may make of one value.
   */
  public static final int MAX_VALUE_BYTES = 64 << 20;

  private static final Kernel APPEND_ALL =
      Kernel.perRow(
          (in, out, i) -> {
            out.begin(i);
            for (Slots part : in) {
              out.appendText(i, part, i);
            }
          });

  /**
   * Is NULL where any part is. It is not strict, so that a later part's failure counts even there.
   */
  public static final Kernel CONCAT =
      Kernel.of(
              Traits.UNKNOWN,
              (in, out) -> {
                for (Slots part : in) {
                  out.inherit(part, true);
                }
                APPEND_ALL.apply(in, out);
              })
          .total(5);

  public static final Kernel REPLACE = Kernel.perRow(TextEdits::replace);
  public static final Kernel OVERLAY = Kernel.perRow(TextEdits::overlay).total(10);
  public static final Kernel REPEAT = Kernel.perRow(TextEdits::repeat);
  public static final Kernel REVERSE = Kernel.perRow(TextEdits::reverse).total(5);

  private TextEdits() {}

  public static void checkSize(long bytes) {
    if (bytes > MAX_VALUE_BYTES) {
      throw new RowFailure("the result is longer than 64 MB");
    }
  }

  /** Appends a part unless it is NULL, and returns whether any part has been appended. */
  public static boolean join(
      Slots out, int i, Slots separator, boolean started, Slots part, int j) {
    if (part.has(j)) {
      if (started) {
        checkSize((long) out.length(i) + separator.length(i));
        out.appendText(i, separator, i);
      }
      out.appendText(i, part, j);
    }
    return started || part.has(j);
  }

  /** Takes a length in characters, to which it also cuts, and the padding. */
  public static Kernel pad(boolean before) {
    return Kernel.perRow(
        (in, out, i) -> {
          Slots text = in[0];
          int start = text.starts[i];
          boolean ascii = Utf8.isAscii(text);
          long missing = in[1].longs[i] - (ascii ? text.length(i) : Utf8.length(text, i));
          int end =
              missing >= 0
                  ? text.ends[i]
                  : Utf8.advance(text.bytes, start, text.ends[i], in[1].longs[i]);
          out.begin(i);
          if (!before) {
            out.append(i, text.bytes, start, end);
          }
          fill(in[2], missing, out, i);
          if (before) {
            out.append(i, text.bytes, start, end);
          }
        });
  }

  /** Appends so many characters of a padding, over and over. */
  private static void fill(Slots padding, long characters, Slots out, int i) {
    int start = padding.starts[i];
    if (padding.length(i) == 1 && padding.bytes[start] >= 0 && characters <= 2 * Long.BYTES) {
      int at = out.reserve(Math.max(0, characters));
      Utf8.setWord(out.bytes, at, Bits.repeated(padding.bytes[start]));
      Utf8.setWord(out.bytes, at + Long.BYTES, Bits.repeated(padding.bytes[start]));
      out.ends[i] = out.byteCount;
      return;
    }
    int width = Utf8.length(padding, i);
    checkSize(width == 0 ? 0 : characters / width * padding.length(i));
    for (long missing = characters; missing > 0 && width > 0; missing -= width) {
      out.append(
          i, padding.bytes, start, Utf8.advance(padding.bytes, start, padding.ends[i], missing));
    }
  }

  /** Replaces each character of one list by that of another, or drops it if that has none. */
  public static Kernel translate(Expr from, Expr to) {
    if (!isAscii(from) || !isAscii(to)) {
      return Kernel.perRow(TextEdits::translate).total(50);
    }
    Slots olds = ((Expr.Constant) from).value();
    Slots news = ((Expr.Constant) to).value();
    // A character that is dropped becomes -1.
    byte[] table = new byte[Byte.MAX_VALUE + 1];
    for (int b = 0; b < table.length; b++) {
      table[b] = (byte) b;
    }
    for (int k = olds.length(0) - 1; k >= 0; k--) {
      byte replacement = k < news.length(0) ? news.bytes[news.starts[0] + k] : 0;
      table[olds.bytes[olds.starts[0] + k]] = replacement == 0 ? -1 : replacement;
    }
    return Kernel.perRow((in, out, i) -> translate(table, in, out, i)).total(10);
  }

  private static boolean isAscii(Expr text) {
    return text instanceof Expr.Constant c
        && c.isPresent()
        && Utf8.isAscii(c.value().bytes, c.value().starts[0], c.value().ends[0]);
  }

  private static void translate(byte[] table, Slots[] in, Slots out, int i) {
    byte[] bytes = in[0].bytes;
    int first = out.reserve(in[0].length(i));
    int next = first;
    for (int at = in[0].starts[i], end = in[0].ends[i]; at < end; at++) {
      if (bytes[at] >= 0) {
        out.bytes[next] = table[bytes[at]];
        next += ~table[bytes[at]] >>> 31;
      } else if (Utf8.startsPair(bytes, at, end)) {
        out.bytes[next++] = bytes[at++];
        out.bytes[next++] = bytes[at];
      } else {
        translate(in, out, i);
        return;
      }
    }
    out.setRange(i, first, next);
  }

  private static void translate(Slots[] in, Slots out, int i) {
    String from = in[1].string(i);
    int[] to = in[2].string(i).codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int character : in[0].string(i).codePoints().toArray()) {
      int at = from.indexOf(character);
      int index = at < 0 ? -1 : from.codePointCount(0, at);
      if (index < 0) {
        result.appendCodePoint(character);
      } else if (index < to.length && to[index] != 0) {
        result.appendCodePoint(to[index]);
      }
    }
    out.setString(i, result.toString());
  }

  private static void replace(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    out.begin(i);
    int from = text.starts[i];
    int at;
    while (in[1].length(i) > 0 && (at = Texts.find(text, from, in[1], i)) >= 0) {
      out.append(i, text.bytes, from, at);
      out.appendText(i, in[2], i);
      checkSize(out.length(i) - text.length(i));
      from = at + in[1].length(i);
    }
    out.append(i, text.bytes, from, text.ends[i]);
  }

  private static void overlay(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    long start = in[2].longs[i];
    long resume = start + (in[3].longs[i] >= 0 ? in[3].intAt(i) : Utf8.length(in[1], i));
    long skipped = resume < 0 ? Utf8.length(text, i) + resume : resume - 1;
    out.begin(i);
    out.append(
        i,
        text.bytes,
        text.starts[i],
        Utf8.advance(text.bytes, text.starts[i], text.ends[i], start - 1));
    out.appendText(i, in[1], i);
    out.append(
        i,
        text.bytes,
        Utf8.advance(text.bytes, text.starts[i], text.ends[i], skipped),
        text.ends[i]);
  }

  private static void repeat(Slots[] in, Slots out, int i) {
    checkSize(in[1].longs[i] * in[0].length(i));
    out.begin(i);
    for (long n = 0; n < in[1].longs[i] && in[0].length(i) > 0; n++) {
      out.appendText(i, in[0], i);
    }
  }

  private static void reverse(Slots[] in, Slots out, int i) {
    byte[] bytes = in[0].bytes;
    int first = in[0].starts[i];
    int end = in[0].ends[i];
    int next = out.reserve(end - first);
    out.setRange(i, next, out.byteCount);
    while (end > first) {
      int count = Math.min(Long.BYTES, end - first);
      long word = Utf8.head(bytes, end - count, count);
      if ((word & Utf8.HIGH_BITS) == 0) {
        Utf8.setWord(out.bytes, next, Long.reverseBytes(word) >>> (-count * Byte.SIZE));
      } else {
        count = end - Utf8.previous(bytes, first, end);
        Utf8.copy(bytes, end - count, out.bytes, next, count);
      }
      next += count;
      end -= count;
    }
  }
}
