package dev.sluice.sql.functions;

import dev.sluice.Op;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Branches;
import dev.sluice.internal.function.Comparison;
import dev.sluice.sql.types.Coercion;
import java.util.List;

/** Functions that test for NULL, or choose among their arguments. */
final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static void define(Functions f) {
    f.add("if(condition, then, otherwise)", ConditionalFunctions::choose);
    f.add("coalesce(value[, ...])", ConditionalFunctions::coalesce);
    f.add("nvl/ifnull(value, fallback)", ConditionalFunctions::coalesce);
    f.add(
        "nvl2(value, ifPresent, ifNull)",
        c -> c.invoke("if", c.invoke("isnotnull", c.arg(0)), c.arg(1), c.arg(2)));
    f.add(
        "nullif(value, unwanted)",
        c ->
            c.invoke(
                "if", c.invoke("=", c.arg(0), c.arg(1)), Constant.nullOf(c.type(0)), c.arg(0)));
    f.add("nullifzero(value)", c -> c.invoke("nullif", c.arg(0), Constant.of(0)));
    f.add("zeroifnull(value)", c -> c.invoke("coalesce", c.arg(0), Constant.of(0)));
    f.add("isnull(value)", c -> c.invoke("IS NULL", c.arg(0)));
    f.add("isnotnull(value)", c -> c.invoke("NOT", c.invoke("IS NULL", c.arg(0))));
    f.add("equal_null(a, b)", c -> c.invoke("<=>", c.arg(0), c.arg(1)));
    f.add("isnan(number)", c -> isNaN(c, floating(c, 0)));
    f.add(
        "nanvl(number, fallback)",
        c -> {
          Expr fallback = c.type(1).is(Type.Kind.VOID) ? c.arg(1) : floating(c, 1);
          return c.invoke("if", c.invoke("isnan", c.arg(0)), fallback, floating(c, 0));
        });
    f.add("greatest(a, b[, ...])", c -> extreme(c, true));
    f.add("least(a, b[, ...])", c -> extreme(c, false));
  }

  private static Expr choose(Call c) {
    return c.invoke("CASE", c.arg(0, Type.Kind.BOOLEAN), c.arg(1), c.arg(2));
  }

  private static Expr coalesce(Call c) {
    List<Expr> options = c.unified(c.args());
    return c.named("coalesce").node(options.getFirst().type(), Branches.COALESCE, options);
  }

  private static Expr isNaN(Call c, Expr number) {
    Expr unequal =
        c.strict(Type.BOOLEAN, new Comparison(Op.NE, Comparison.NaN.UNORDERED), number, number);
    return c.invoke("IS TRUE", unequal);
  }

  private static Expr floating(Call c, int i) {
    return c.arg(i, Type.DOUBLE, Type.FLOAT);
  }

  private static Expr extreme(Call c, boolean greatest) {
    List<Expr> options = c.unified(c.args());
    Type type = options.getFirst().type();
    c.requireOrdered(type);
    if (c.args().stream().anyMatch(arg -> Coercion.readsText(arg.type(), type))) {
      throw c.mismatch();
    }
    return c.node(type, Comparison.extreme(greatest), options);
  }
}
