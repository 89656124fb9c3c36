package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.BINARY;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.types.Unsupported;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Functions that make new text. */
final class TextEditFunctions {

  private TextEditFunctions() {}

  static void define(Functions f) {
    f.add("concat([value, ...])", TextEditFunctions::concat);
    f.add("concat_ws(separator[, value, ...])", TextEditFunctions::concatWith);
    f.add(
        "replace(text, old[, new])",
        c ->
            c.strict(STRING, TextEdits.REPLACE, c.text(0), c.text(1), c.argOr(2, Constant.of(""))));
    f.add(
        "translate(text, from, to)",
        c ->
            c.strict(
                STRING,
                TextEdits.translate(c.text(1), c.text(2)),
                c.text(0),
                c.text(1),
                c.text(2)));
    f.add(
        "overlay(text, new, start[, length])",
        c ->
            c.strict(
                STRING,
                TextEdits.OVERLAY,
                plainText(c),
                c.text(1),
                c.arg(2, INT),
                c.argOr(3, Constant.of(-1))));
    f.add("lpad(text, length[, padding])", c -> pad(c, true));
    f.add("rpad(text, length[, padding])", c -> pad(c, false));
    f.add("repeat(text, times)", STRING, List.of(STRING, INT), TextEdits.REPEAT);
    f.add("space(length)", c -> c.invoke("repeat", Constant.of(" "), c.arg(0)));
    f.add(
        "reverse(value)",
        c ->
            c.type(0).is(Kind.ARRAY)
                ? ArrayFunctions.reverse(c)
                : c.strict(STRING, TextEdits.REVERSE, plainText(c)));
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
      throw c.invalid(Unsupported.reason(c.name() + " of BINARY"));
    }
    return c.text(0);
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
    return c.seeingNulls(type, TextEdits.CONCAT, List.of(parts));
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
              started = TextEdits.join(out, i, in[0], started, in[k], i);
            } else if (in[k].has(i)) {
              for (int e = in[k].starts[i]; e < in[k].ends[i]; e++) {
                started = TextEdits.join(out, i, in[0], started, in[k].elements(), e);
              }
            }
          }
        },
        parts);
  }

  private static Expr pad(Call c, boolean before) {
    return c.strict(
        STRING, TextEdits.pad(before), plainText(c), c.arg(1, INT), c.argOr(2, Constant.of(" ")));
  }
}
