package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BOOLEAN;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Like;
import dev.sluice.sql.pattern.Regex;
import dev.sluice.sql.pattern.RegexSearch;
import java.util.function.Function;
import java.util.function.Supplier;

/** LIKE, and the functions of regular expressions. */
final class PatternFunctions {
  private static final Type TEXTS = Type.array(STRING);
  private static final int LIKE_COST = 5;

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
        c -> regex(c, STRING, Regex::extract, c.argOr(2, Constant.of(1))));
    f.add(
        "regexp_extract_all(text, regex[, group])",
        c -> regex(c, TEXTS, Regex::extractAll, c.argOr(2, Constant.of(1))));
    f.add("regexp_count(text, regex)", c -> regex(c, Type.INT, Regex::count, Constant.of(0)));
    f.add("regexp_substr(text, regex)", c -> regex(c, STRING, Regex::substring, Constant.of(0)));
    f.add(
        "regexp_replace(text, regex, replacement)",
        c -> regex(c, STRING, Regex::replace, c.text(2)));
    f.add(
        "split(text, regex[, limit])",
        c -> regex(c, TEXTS, Regex::split, c.argOr(2, Constant.of(-1))));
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
    Call call = c.named("LIKE");
    Function<String, Like> prepare = pattern -> new Like(pattern, escape.charAt(0));
    Expr[] arguments = {c.text(0), c.text(1), Constant.of(escape)};
    String pattern = Call.constantText(arguments[1]);
    if (pattern == null) {
      return call.prepared(
          BOOLEAN,
          prepare,
          (like, in, out, i) -> out.setBoolean(i, like.matches(in[0], i, out)),
          arguments);
    }
    boolean canFail = c.checked(() -> prepare.apply(pattern)).canFail();
    return call.strictEach(
        BOOLEAN,
        Traits.UNKNOWN.failing(canFail).costing(LIKE_COST),
        () -> testing(prepare.apply(pattern)),
        arguments);
  }

  private static Kernel testing(Like like) {
    return (in, out) -> Kernel.testing((_, i) -> like.matches(in[0], i, out)).apply(in, out);
  }

  private static Expr ilike(Call c) {
    Expr[] arguments = c.args().toArray(Expr[]::new);
    arguments[0] = c.invoke("lower", c.text(0));
    arguments[1] = c.invoke("lower", c.text(1));
    return like(c.with(arguments));
  }

  private static Expr rlike(Call c) {
    Call call = c.named("RLIKE");
    Expr[] arguments = {c.text(0), c.text(1)};
    String pattern = Call.constantText(arguments[1]);
    Supplier<Kernel> automata =
        pattern == null ? null : c.checked(() -> RegexSearch.kernels(pattern));
    return automata != null
        ? call.strictEach(BOOLEAN, RegexSearch.TRAITS, automata, arguments)
        : call.prepared(
            BOOLEAN,
            Regex::forSearch,
            (regex, in, out, i) -> out.setBoolean(i, regex.occursIn(in[0], i, out)),
            arguments);
  }

  private static Expr regex(Call c, Type type, Kernel.Prepared<Regex> kernel, Expr third) {
    Expr text = c.text(0);
    Expr pattern = c.text(1);
    return c.prepared(
        type,
        pattern instanceof Constant ? Regex::compiled : Regex::plain,
        kernel,
        text,
        pattern,
        third);
  }
}
