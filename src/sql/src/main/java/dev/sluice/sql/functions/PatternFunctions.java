package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BOOLEAN;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Like;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.pattern.Regex;
import java.util.Objects;

/** LIKE, and the functions of regular expressions. */
final class PatternFunctions {
  private static final Type TEXTS = Type.array(STRING);

  private PatternFunctions() {}

  static void define(Functions f) {
    f.operator("LIKE", PatternFunctions::like);
    f.operator("ILIKE", PatternFunctions::ilike);
    f.operator("RLIKE", PatternFunctions::rlike);
    f.operator("REGEXP", PatternFunctions::rlike);
    f.add("like(text, pattern[, escape])", PatternFunctions::like);
    f.add("ilike(text, pattern[, escape])", PatternFunctions::ilike);
    f.add("rlike/regexp/regexp_like(text, regex)", PatternFunctions::rlike);
    f.add(
        "regexp_extract(text, regex[, group])",
        c -> regex(c, STRING, PatternFunctions::extract, c.argOr(2, Constant.of(1))));
    f.add(
        "regexp_extract_all(text, regex[, group])",
        c -> regex(c, TEXTS, PatternFunctions::extractAll, c.argOr(2, Constant.of(1))));
    f.add(
        "regexp_count(text, regex)",
        c -> c.invoke("size", c.invoke("regexp_extract_all", c.arg(0), c.arg(1), Constant.of(0))));
    f.add(
        "regexp_substr(text, regex)",
        c ->
            c.invoke(
                "nullif",
                c.invoke("regexp_extract", c.arg(0), c.arg(1), Constant.of(0)),
                Constant.of("")));
    f.add(
        "regexp_replace(text, regex, replacement)",
        c -> regex(c, STRING, PatternFunctions::replace, c.text(2)));
    f.add(
        "split(text, regex[, limit])",
        c -> regex(c, TEXTS, PatternFunctions::split, c.argOr(2, Constant.of(-1))));
  }

  private static Expr like(Call c) {
    if (c.count() == 3 && !c.type(2).is(Type.Kind.STRING)) {
      throw c.wrongType(2, "STRING");
    }
    Slots given = c.count() == 3 ? c.constant(2, STRING) : Constant.of("\\").value();
    String escape = given.has(0) ? given.string(0) : "";
    if (escape.length() != 1) {
      throw c.invalid("an escape must be one character");
    }
    return c.named("LIKE")
        .prepared(
            BOOLEAN,
            pattern -> new Like(pattern, escape.charAt(0)),
            (like, in, out, i) -> out.setBoolean(i, like.matches(in[0], i, out)),
            c.text(0),
            c.text(1),
            Constant.of(escape));
  }

  private static Expr ilike(Call c) {
    Expr[] arguments = c.args().toArray(Expr[]::new);
    arguments[0] = c.invoke("lower", c.text(0));
    arguments[1] = c.invoke("lower", c.text(1));
    return like(c.with(arguments));
  }

  private static Expr rlike(Call c) {
    return c.named("RLIKE")
        .prepared(
            BOOLEAN,
            Regex::forSearch,
            (regex, in, out, i) -> out.setBoolean(i, regex.occursIn(in[0], i, out)),
            c.text(0),
            c.text(1));
  }

  private static Expr regex(Call c, Type type, Call.Prepared<Regex> kernel, Expr third) {
    return c.prepared(type, Regex::new, kernel, c.text(0), c.text(1), third);
  }

  private static void extract(Regex regex, Slots[] in, Slots out, int i) {
    regex.reset(in[0], i, out);
    out.setString(i, regex.find() ? group(regex, in[2].intAt(i)) : "");
  }

  private static void extractAll(Regex regex, Slots[] in, Slots out, int i) {
    regex.reset(in[0], i, out);
    out.begin(i);
    while (regex.find()) {
      String found = group(regex, in[2].intAt(i));
      out.elements().setString(out.addElement(i), found);
    }
  }

  private static String group(Regex regex, int index) {
    if (index < 0 || index > regex.matcher.groupCount()) {
      throw new RowFailure("the pattern has no group " + index);
    }
    return Objects.requireNonNullElse(regex.matcher.group(index), "");
  }

  private static void replace(Regex regex, Slots[] in, Slots out, int i) {
    regex.reset(in[0], i, out);
    if (!regex.find()) {
      out.copy(i, in[0], i);
      return;
    }
    String replacement = in[2].string(i);
    StringBuilder result = new StringBuilder();
    try {
      do {
        regex.matcher.appendReplacement(result, replacement);
        TextEdits.checkSize(result.length() - in[0].length(i));
      } while (regex.find());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new RowFailure(
          Spelling.quote(replacement) + " is not a valid replacement: " + e.getMessage());
    }
    out.setString(i, regex.matcher.appendTail(result).toString());
  }

  private static void split(Regex regex, Slots[] in, Slots out, int i) {
    String text = regex.reset(in[0], i, out).toString();
    long limit = in[2].longs[i] > 0 ? in[2].longs[i] : Long.MAX_VALUE;
    Slots parts = out.elements();
    out.begin(i);
    int from = 0;
    if (in[1].length(i) == 0) {
      // An empty pattern splits between characters, with no empty part after the last.
      while (out.length(i) + 1 < limit
          && from < text.length()
          && text.offsetByCodePoints(from, 1) < text.length()) {
        int next = text.offsetByCodePoints(from, 1);
        parts.setString(out.addElement(i), text.substring(from, next));
        from = next;
      }
    } else {
      while (out.length(i) + 1 < limit && regex.find()) {
        if (regex.matcher.end() > 0) {
          parts.setString(out.addElement(i), text.substring(from, regex.matcher.start()));
          from = regex.matcher.end();
        }
      }
    }
    parts.setString(out.addElement(i), text.substring(from));
  }
}
