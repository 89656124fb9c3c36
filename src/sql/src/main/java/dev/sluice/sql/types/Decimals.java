package dev.sluice.sql.types;

import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Arithmetic;
import java.math.MathContext;

/** Spark's rules for decimal types. */
public final class Decimals {
  /** Spark negates a decimal, or casts it to a timestamp, in Scala's default of 34 digits. */
  public static final MathContext SCALA_DIGITS = MathContext.DECIMAL128;

  private static final int LEAST_SCALE_KEPT = 6;

  private Decimals() {}

  /** The type that holds both, giving up digits after the point if it must. */
  static Type wider(Type a, Type b) {
    int whole = Math.max(a.wholeDigits(), b.wholeDigits());
    int scale = Math.min(Math.max(a.scale(), b.scale()), Type.MAX_PRECISION - whole);
    return Type.decimal(whole + scale, scale);
  }

  public static Type bounded(int precision, int scale) {
    return Type.decimal(Math.min(precision, Type.MAX_PRECISION), scale);
  }

  public static Type resultType(Arithmetic operator, Type a, Type b) {
    int finer = Math.max(a.scale(), b.scale());
    return switch (operator) {
      case ADD, SUBTRACT -> adjusted(Math.max(a.wholeDigits(), b.wholeDigits()) + 1, finer);
      case MULTIPLY -> adjusted(a.wholeDigits() + b.wholeDigits() + 1, a.scale() + b.scale());
      case DIVIDE ->
          adjusted(
              a.wholeDigits() + b.scale(),
              Math.max(LEAST_SCALE_KEPT, a.scale() + b.precision() + 1));
      case REMAINDER, PMOD -> adjusted(Math.min(a.wholeDigits(), b.wholeDigits()), finer);
      case DIV -> Type.BIGINT;
    };
  }

  private static Type adjusted(int whole, int scale) {
    int kept = Math.max(Type.MAX_PRECISION - whole, Math.min(scale, LEAST_SCALE_KEPT));
    return bounded(whole + scale, Math.min(scale, kept));
  }
}
