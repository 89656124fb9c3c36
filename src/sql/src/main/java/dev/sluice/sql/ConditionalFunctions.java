package dev.sluice.sql;

import dev.sluice.sql.Expr.Constant;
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
    f.add(
        "isnan(number)",
        c ->
            c.seeingNulls(
                Type.BOOLEAN,
                (in, out, i) -> out.setBoolean(i, in[0].has(i) && Double.isNaN(in[0].doubles[i])),
                List.of(floating(c, 0))));
    f.add(
        "nanvl(number, fallback)",
        c -> {
          Expr fallback = c.type(1).is(Type.Kind.VOID) ? c.arg(1) : floating(c, 1);
          return c.invoke("if", c.invoke("isnan", c.arg(0)), fallback, floating(c, 0));
        });
    f.add("greatest(a, b[, ...])", c -> extreme(c, 1));
    f.add("least(a, b[, ...])", c -> extreme(c, -1));
  }

  private static Expr choose(Call c) {
    return c.invoke(Branches.CASE, c.arg(0, Type.Kind.BOOLEAN), c.arg(1), c.arg(2));
  }

  private static Expr coalesce(Call c) {
    return Branches.coalesce(c, c.unified(c.args()));
  }

  private static Expr floating(Call c, int i) {
    return c.arg(i, Type.DOUBLE, Type.FLOAT);
  }

  private static Expr extreme(Call c, int sign) {
    List<Expr> options = c.unified(c.args());
    Type type = options.getFirst().type();
    c.requireOrdered(type);
    if (c.args().stream().anyMatch(arg -> Coercion.readsText(arg.type(), type))) {
      throw c.mismatch();
    }
    return c.seeingNulls(
        type,
        (in, out, i) -> {
          Slots best = in[0];
          for (int k = 1; k < in.length; k++) {
            Slots option = in[k];
            if (option.has(i) && (!best.has(i) || sign * Order.compare(option, i, best, i) > 0)) {
              best = option;
            }
          }
          out.copy(i, best, i);
        },
        options);
  }
}
