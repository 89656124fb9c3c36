package dev.sluice.sql;

import static dev.sluice.sql.Type.BINARY;
import static dev.sluice.sql.Type.BOOLEAN;
import static dev.sluice.sql.Type.INT;
import static dev.sluice.sql.Type.STRING;

import dev.sluice.sql.Expr.Constant;
import dev.sluice.sql.Type.Kind;
import java.util.Arrays;
import java.util.List;

/** Functions that measure or search text, or take a part of it without copying. */
final class TextFunctions {
  private static final Constant TO_THE_END = Constant.of(Integer.MAX_VALUE);

  private TextFunctions() {}

  static void define(Functions f) {
    f.add(
        "length/len/char_length/character_length(text)",
        c -> c.strict(INT, TextFunctions::lengths, bytes(c)));
    f.add(
        "octet_length(text)",
        c -> c.strict(INT, (in, out, i) -> out.longs[i] = in[0].length(i), bytes(c)));
    f.add(
        "ascii(text)",
        INT,
        List.of(STRING),
        (in, out, i) ->
            out.longs[i] =
                in[0].length(i) == 0
                    ? 0
                    : in[0].bytes[in[0].starts[i]] >= 0
                        ? in[0].bytes[in[0].starts[i]]
                        : in[0].string(i).codePointAt(0));
    f.add(
        "contains(text, part)",
        c ->
            test(
                c, (in, out, i) -> out.setBoolean(i, find(in[0], in[0].starts[i], in[1], i) >= 0)));
    f.add(
        "startswith(text, prefix)",
        c -> test(c, (in, out, i) -> out.setBoolean(i, hasAt(in, i, in[0].starts[i]))));
    f.add(
        "endswith(text, suffix)",
        c ->
            test(
                c,
                (in, out, i) -> out.setBoolean(i, hasAt(in, i, in[0].ends[i] - in[1].length(i)))));
    f.add(
        "instr(text, part)",
        INT,
        List.of(STRING, STRING),
        (in, out, i) -> out.longs[i] = position(in[0], in[1], i, 1));
    f.add("locate/position(part, text[, start])", TextFunctions::locate);
    f.add(
        "levenshtein(a, b)",
        INT,
        List.of(STRING, STRING),
        (in, out, i) -> out.longs[i] = distance(in[0].string(i), in[1].string(i)));

    f.add(
        "substring/substr(text, start[, length])",
        c -> substring(c, c.arg(1, INT), c.argOr(2, TO_THE_END)));
    f.add("left(text, length)", c -> substring(c, Constant.of(1), c.arg(1, INT)));
    f.add("right(text, length)", TextFunctions::right);
    f.add("trim(text[, ofText])", c -> trim(c, true, true));
    f.add("ltrim(text[, ofText])", c -> trim(c, true, false));
    f.add("rtrim(text[, ofText])", c -> trim(c, false, true));
    f.add(
        "btrim(text[, characters])",
        c -> trim(c.count() == 1 ? c : c.with(c.arg(1), c.arg(0)), true, true));
    f.add("split_part(text, separator, number)", c -> cut(c, TextFunctions::splitPart));
    f.add("substring_index(text, separator, count)", c -> cut(c, TextFunctions::substringIndex));
  }

  /** The first argument, as text or binary. */
  static Expr bytes(Call c) {
    return c.arg(0, STRING, BINARY);
  }

  private static boolean isByteWise(Slots texts) {
    return texts.type.is(Kind.BINARY) || Utf8.isAscii(texts);
  }

  private static void lengths(Slots[] in, Slots out) {
    Slots text = in[0];
    if (isByteWise(text)) {
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = text.length(i);
      }
    } else {
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = out.has(i) ? Utf8.length(text, i) : 0;
      }
    }
  }

  private static Expr test(Call c, Kernel.PerRow kernel) {
    Type type = c.type(0).is(Kind.BINARY) && c.type(1).is(Kind.BINARY) ? BINARY : STRING;
    return c.strict(BOOLEAN, kernel, c.arg(0, type), c.arg(1, type));
  }

  static int find(Slots text, int from, Slots part, int i) {
    return Utf8.indexOf(text.bytes, from, text.ends[i], part, i);
  }

  private static boolean hasAt(Slots[] in, int i, int at) {
    return at >= in[0].starts[i] && Utf8.matchesAt(in[0].bytes, at, in[0].ends[i], in[1], i);
  }

  /** As in Spark, a NULL start gives 0, whatever the other arguments are. */
  private static Expr locate(Call c) {
    Expr start = c.argOr(2, Constant.of(1));
    Expr found =
        c.strict(
            INT,
            (in, out, i) ->
                out.longs[i] = in[0].longs[i] < 1 ? 0 : position(in[2], in[1], i, in[0].intAt(i)),
            start,
            c.text(0),
            c.text(1));
    return start instanceof Constant known && known.isPresent()
        ? found
        : c.ignoring(found, c.invoke("nvl2", start, found, Constant.of(0)));
  }

  /** Spark puts the length in a branch, so a constant in it fails only where there is text. */
  private static Expr right(Call c) {
    Expr text = c.text(0);
    Expr length = c.arg(1, INT);
    Expr end = c.strict(STRING, Kernel.slicing(TextFunctions::lastCharacters), text, length);
    return length.failedConstant() == null
        ? end
        : c.ignoring(text, c.invoke("nvl2", text, end, text));
  }

  private static int position(Slots text, Slots part, int i, int start) {
    if (part.length(i) == 0) {
      return 1;
    }
    int at =
        find(text, Utf8.advance(text.bytes, text.starts[i], text.ends[i], start - 1L), part, i);
    return at < 0 ? 0 : Utf8.length(text.bytes, text.starts[i], at) + 1;
  }

  private static int distance(String a, String b) {
    if ((long) a.length() * b.length() > Budget.MOST_STEPS) {
      throw new RowFailure("the texts are too long for levenshtein");
    }
    int[] other = b.codePoints().toArray();
    int[] costs = new int[other.length + 1];
    Arrays.setAll(costs, j -> j);
    for (int character : a.codePoints().toArray()) {
      int diagonal = costs[0]++;
      for (int j = 1; j < costs.length; j++) {
        int replacing = diagonal + (character == other[j - 1] ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replacing, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[other.length];
  }

  private static Expr substring(Call c, Expr start, Expr length) {
    Expr text = bytes(c);
    return c.named("substring").strict(text.type(), TextFunctions::substrings, text, start, length);
  }

  private static void substrings(Slots[] in, Slots out) {
    Slots text = in[0];
    boolean byteWise = isByteWise(text);
    out.borrow(text);
    for (int i = 0; i < out.count; i++) {
      if (!out.has(i)) {
        continue;
      }
      long start = in[1].longs[i];
      long from =
          start >= 0
              ? Math.max(0, start - 1)
              : start + (byteWise ? text.length(i) : Utf8.length(text, i));
      long count = Math.max(0, in[2].longs[i] + Math.min(0, from));
      int first = advance(text, i, text.starts[i], Math.max(0, from), byteWise);
      out.setRange(i, first, advance(text, i, first, count, byteWise));
    }
  }

  private static int advance(Slots text, int i, int from, long count, boolean byteWise) {
    return byteWise
        ? (int) Math.min(from + count, text.ends[i])
        : Utf8.advance(text.bytes, from, text.ends[i], count);
  }

  private static void lastCharacters(Slots[] in, Slots out, int i) {
    Slots text = in[0];
    int start = text.ends[i];
    for (long n = in[1].longs[i]; n > 0 && start > text.starts[i]; n--) {
      start = Utf8.previous(text.bytes, text.starts[i], start);
    }
    out.setRange(i, start, text.ends[i]);
  }

  /** With two arguments, the characters to remove come first. */
  private static Expr trim(Call c, boolean leading, boolean trailing) {
    Kernel.PerRow kernel =
        (in, out, i) -> {
          byte[] bytes = in[0].bytes;
          int start = in[0].starts[i];
          int end = in[0].ends[i];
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
          out.setRange(i, start, end);
        };
    return c.strict(
        STRING,
        Kernel.slicing(kernel),
        c.text(c.count() - 1),
        c.count() == 1 ? Constant.of(" ") : c.text(0));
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

  private static Expr cut(Call c, Kernel.PerRow kernel) {
    return c.strict(STRING, Kernel.slicing(kernel), c.text(0), c.text(1), c.arg(2, INT));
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
    int at = in[1].length(i) == 0 ? -1 : find(in[0], from, in[1], i);
    return at < 0 ? -1 : at + in[1].length(i);
  }

  /** Occurrences of the separator may overlap here, unlike in split_part. */
  private static void substringIndex(Slots[] in, Slots out, int i) {
    int start = in[0].starts[i];
    int end = in[0].ends[i];
    long count = in[2].longs[i];
    out.setRange(i, start, count == 0 || in[1].length(i) == 0 ? start : end);
    long remaining = in[1].length(i) == 0 ? 0 : Math.abs(count);
    for (int k = 0; k < end - start && remaining > 0; k++) {
      int at = count > 0 ? start + k : end - 1 - k;
      if (hasAt(in, i, at) && --remaining == 0) {
        out.setRange(i, count > 0 ? start : at + in[1].length(i), count > 0 ? at : end);
      }
    }
  }
}
