package dev.sluice.sql.functions;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.sql.types.Literals;
import dev.sluice.sql.types.TimeScanner;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The casts that are written out: CAST, the functions named for types, and typed literals. */
public final class CastFunctions {
  private CastFunctions() {}

  static void define(Functions f) {
    f.add(
        "boolean/tinyint/smallint/int/bigint/float/double/decimal/string/binary/date/timestamp(value)",
        c -> explicit(c, Literals.type(c.name().toUpperCase(Locale.ROOT)), false));
    f.operator("LITERAL", CastFunctions::literal);
  }

  public static Expr explicit(Call c, Type to, boolean orNull) {
    Expr special = to.isDated() ? special(c, c.arg(0), to) : null;
    return c.computed(special != null ? special : c.cast(c.arg(0), to, orNull));
  }

  /** Such as {@code DATE '2024-02-29'}. */
  private static Expr literal(Call c) {
    Type type = c.checked(() -> Literals.type(c.constant(0, Type.STRING).string(0)));
    if (!type.isDated() && !type.is(Kind.TIME)) {
      throw c.invalid("there is no " + type + " literal; use a cast");
    }
    Expr special = type.isDated() ? special(c, c.arg(1), type) : null;
    if (special != null) {
      return special;
    }
    TimeScanner scanner = new TimeScanner(c.constant(1, Type.STRING), 0, type);
    return Constant.of(type, c.checked(() -> scanner.read(c.session().zone())));
  }

  /** The words that Spark reads as a date or timestamp, when they are constant. */
  private static @Nullable Expr special(Call c, Expr text, Type to) {
    if (!(text instanceof Constant word) || !word.type().is(Kind.STRING) || !word.isPresent()) {
      return null;
    }
    long today = c.session().today();
    Expr value =
        switch (word.value().string(0).trim().toLowerCase(Locale.ROOT)) {
          case "epoch" -> Constant.of(to, 0);
          case "now" -> Constant.of(Type.TIMESTAMP, c.session().now());
          case "yesterday" -> Constant.of(Type.DATE, today - 1);
          case "today" -> Constant.of(Type.DATE, today);
          case "tomorrow" -> Constant.of(Type.DATE, today + 1);
          default -> null;
        };
    return value == null ? null : c.cast(value, to);
  }
}
