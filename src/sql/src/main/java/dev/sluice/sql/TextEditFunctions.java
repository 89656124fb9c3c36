package dev.sluice.sql;

import static dev.sluice.sql.Type.BIGINT;
import static dev.sluice.sql.Type.BINARY;
import static dev.sluice.sql.Type.INT;
import static dev.sluice.sql.Type.STRING;

import dev.sluice.sql.Expr.Constant;
import dev.sluice.sql.Type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Functions that make new text. */
final class TextEditFunctions {
  /**
   * The most bytes that padding, repeating, replacing, joining or encoding may make of one value.
   */
  static final int MAX_VALUE_BYTES = 64 << 20;

  private TextEditFunctions() {}

  static void define(Functions f) {
    f.add("concat([value, ...])", TextEditFunctions::concat);
    f.add("concat_ws(separator[, value, ...])", TextEditFunctions::concatWith);
    f.add(
        "replace(text, old[, new])",
        c ->
            c.strict(
                STRING,
                TextEditFunctions::replace,
                c.text(0),
                c.text(1),
                c.argOr(2, Constant.of(""))));
    f.add(
        "translate(text, from, to)",
        STRING,
        List.of(STRING, STRING, STRING),
        TextEditFunctions::translate);
    f.add(
        "overlay(text, new, start[, length])",
        c ->
            c.strict(
                STRING,
                TextEditFunctions::overlay,
                plainText(c),
                c.text(1),
                c.arg(2, INT),
                c.argOr(3, Constant.of(-1))));
    f.add("lpad(text, length[, padding])", c -> pad(c, true));
    f.add("rpad(text, length[, padding])", c -> pad(c, false));
    f.add("repeat(text, times)", STRING, List.of(STRING, INT), TextEditFunctions::repeat);
    f.add("space(length)", c -> c.invoke("repeat", Constant.of(" "), c.arg(0)));
    f.add(
        "reverse(value)",
        c ->
            c.type(0).is(Kind.ARRAY)
                ? ArrayFunctions.reverse(c)
                : c.strict(STRING, TextEditFunctions::reverse, plainText(c)));
    f.add(
        "chr/char(code)",
        STRING,
        List.of(BIGINT),
        (in, out, i) ->
            out.setString(i, in[0].longs[i] < 0 ? "" : Character.toString(in[0].intAt(i) & 0xFF)));
  }

  /** Spark has other forms of some functions for binary, which must not be taken for these. */
  private static Expr plainText(Call c) {
    if (c.type(0).is(Kind.BINARY)) {
      throw c.invalid(Functions.unsupported(c.name() + " of BINARY"));
    }
    return c.text(0);
  }

  static void checkSize(long bytes) {
    if (bytes > MAX_VALUE_BYTES) {
      throw new RowFailure("the result is longer than 64 MB");
    }
  }

  private static Expr concat(Call c) {
    if (c.count() > 0 && c.args().stream().allMatch(arg -> arg.type().is(Kind.ARRAY))) {
      return ArrayFunctions.concat(c);
    }
    Type type =
        c.count() > 0 && c.args().stream().allMatch(arg -> arg.type().is(Kind.BINARY))
            ? BINARY
            : STRING;
    Expr[] parts = new Expr[c.count()];
    Arrays.setAll(parts, k -> c.arg(k, type));
    return c.seeingNulls(
        type,
        (in, out, i) -> {
          out.begin(i);
          for (Slots part : in) {
            if (!part.has(i)) {
              out.setNull(i);
              return;
            }
            out.appendText(i, part, i);
          }
        },
        List.of(parts));
  }

  private static Expr concatWith(Call c) {
    List<Expr> parts = new ArrayList<>();
    for (int k = 0; k < c.count(); k++) {
      parts.add(k > 0 && c.type(k).is(Kind.ARRAY) ? ArrayFunctions.texts(c, k) : c.text(k));
    }
    return c.seeingNulls(
        STRING,
        (in, out, i) -> {
          if (!in[0].has(i)) {
            out.setNull(i);
            return;
          }
          out.begin(i);
          boolean started = false;
          for (int k = 1; k < in.length; k++) {
            if (in[k].storage == Type.Storage.BYTES) {
              started = join(out, i, in[0], started, in[k], i);
            } else if (in[k].has(i)) {
              for (int e = in[k].starts[i]; e < in[k].ends[i]; e++) {
                started = join(out, i, in[0], started, in[k].elements(), e);
              }
            }
          }
        },
        parts);
  }

  /** Appends a part unless it is NULL, and returns whether any part has been appended. */
  static boolean join(Slots out, int i, Slots separator, boolean started, Slots part, int j) {
    if (part.has(j)) {
      if (started) {
        checkSize((long) out.length(i) + separator.length(i));
        out.appendText(i, separator, i);
      }
      out.appendText(i, part, j);
    }
    return started || part.has(j);
  }

  private static void replace(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    out.begin(i);
    int from = text.starts[i];
    int at;
    while (in[1].length(i) > 0 && (at = TextFunctions.find(text, from, in[1], i)) >= 0) {
      out.append(i, text.bytes, from, at);
      out.appendText(i, in[2], i);
      checkSize(out.length(i) - text.length(i));
      from = at + in[1].length(i);
    }
    out.append(i, text.bytes, from, text.ends[i]);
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

  private static Expr pad(Call c, boolean before) {
    return c.strict(
        STRING,
        (in, out, i) -> {
          Slots text = in[0];
          Slots padding = in[2];
          int end = Utf8.advance(text.bytes, text.starts[i], text.ends[i], in[1].longs[i]);
          long missing = in[1].longs[i] - Utf8.length(text, i);
          int width = Utf8.length(padding, i);
          checkSize(width == 0 ? 0 : missing / width * padding.length(i));
          out.begin(i);
          out.append(i, text.bytes, text.starts[i], before ? text.starts[i] : end);
          for (; missing > 0 && width > 0; missing -= width) {
            out.append(
                i,
                padding.bytes,
                padding.starts[i],
                Utf8.advance(padding.bytes, padding.starts[i], padding.ends[i], missing));
          }
          out.append(i, text.bytes, before ? text.starts[i] : end, end);
        },
        plainText(c),
        c.arg(1, INT),
        c.argOr(2, Constant.of(" ")));
  }

  private static void repeat(Slots[] in, Slots out, int i) {
    checkSize(in[1].longs[i] * in[0].length(i));
    out.begin(i);
    for (long n = 0; n < in[1].longs[i] && in[0].length(i) > 0; n++) {
      out.appendText(i, in[0], i);
    }
  }

  private static void reverse(Slots[] in, Slots out, int i) {
    out.begin(i);
    for (int end = in[0].ends[i]; end > in[0].starts[i]; ) {
      int start = Utf8.previous(in[0].bytes, in[0].starts[i], end);
      out.append(i, in[0].bytes, start, end);
      end = start;
    }
  }
}
