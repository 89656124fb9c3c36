package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BINARY;
import static dev.sluice.internal.expression.Type.BOOLEAN;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.LetterCase;
import dev.sluice.internal.function.TextSlices;
import dev.sluice.internal.function.Texts;
import java.util.List;

/** Functions that measure or search text, or take a part of it without copying. */
final class TextFunctions {
  private static final Constant TO_THE_END = Constant.of(Integer.MAX_VALUE);

  private TextFunctions() {}

  static void define(Functions f) {
    f.add(
        "length/len/char_length/character_length(text)",
        c -> c.strict(INT, Texts.LENGTH, bytes(c)));
    f.add(
        "octet_length(text)",
        c ->
            bytes(c) instanceof Expr.Input input
                ? input.part(INT, Expr.Input.SIZE)
                : c.strict(INT, Texts.OCTET_LENGTH, bytes(c)));
    f.add("ascii(text)", INT, List.of(STRING), Texts.FIRST_CODE);
    f.add("contains(text, part)", c -> test(c, Texts.CONTAINS));
    f.add("startswith(text, prefix)", c -> test(c, Texts.STARTS_WITH));
    f.add("endswith(text, suffix)", c -> test(c, Texts.ENDS_WITH));
    f.add("instr(text, part)", INT, List.of(STRING, STRING), Texts.FIRST_POSITION);
    f.add("locate/position(part, text[, start])", TextFunctions::locate);
    f.add("levenshtein(a, b)", INT, List.of(STRING, STRING), Texts.LEVENSHTEIN);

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
    f.add("split_part(text, separator, number)", c -> cut(c, TextSlices.SPLIT_PART));
    f.add("substring_index(text, separator, count)", c -> cut(c, TextSlices.SUBSTRING_INDEX));
    f.add("upper/ucase(text)", STRING, List.of(STRING), LetterCase.UPPER);
    f.add("lower/lcase(text)", STRING, List.of(STRING), LetterCase.LOWER);
    f.add("initcap(text)", STRING, List.of(STRING), LetterCase.CAPITALIZED);
  }

  /** The first argument, as text or binary. */
  static Expr bytes(Call c) {
    return c.arg(0, STRING, BINARY);
  }

  private static Expr test(Call c, Kernel kernel) {
    Type type = c.type(0).is(Kind.BINARY) && c.type(1).is(Kind.BINARY) ? BINARY : STRING;
    return c.strict(BOOLEAN, kernel, c.arg(0, type), c.arg(1, type));
  }

  /** As in Spark, a NULL start gives 0, whatever the other arguments are. */
  private static Expr locate(Call c) {
    Expr start = c.argOr(2, Constant.of(1));
    Expr found = c.strict(INT, Texts.POSITION, start, c.text(0), c.text(1));
    return start instanceof Constant known && known.isPresent()
        ? found
        : c.ignoring(found, c.invoke("nvl2", start, found, Constant.of(0)));
  }

  /** Spark puts the length in a branch, so a constant in it fails only where there is text. */
  private static Expr right(Call c) {
    Expr text = c.text(0);
    Expr length = c.arg(1, INT);
    Expr end = c.strict(STRING, TextSlices.RIGHT, text, length);
    return Call.failedConstant(length) == null
        ? end
        : c.ignoring(text, c.invoke("nvl2", text, end, text));
  }

  private static Expr substring(Call c, Expr start, Expr length) {
    Expr text = bytes(c);
    return c.named("substring").strict(text.type(), TextSlices.SUBSTRING, text, start, length);
  }

  /** With two arguments, the characters to remove come first. */
  private static Expr trim(Call c, boolean leading, boolean trailing) {
    return c.strict(
        STRING,
        TextSlices.trim(leading, trailing),
        c.text(c.count() - 1),
        c.count() == 1 ? Constant.of(" ") : c.text(0));
  }

  private static Expr cut(Call c, Kernel kernel) {
    return c.strict(STRING, kernel, c.text(0), c.text(1), c.arg(2, INT));
  }
}
