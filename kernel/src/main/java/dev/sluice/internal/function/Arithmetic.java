package dev.sluice.internal.function;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.expression.Divisor;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.simd.Instruction;
import dev.sluice.internal.simd.Lane;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * The binary operators on numbers. {@link Kernel#orNull} makes any of them give NULL for failure.
 */
public enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  /** Divides to a whole number, toward zero. */
  DIV,
  /** Has the sign of the dividend. */
  REMAINDER,
  /** The remainder, plus the divisor if it is negative. */
  PMOD;

  public boolean divides() {
    return compareTo(DIVIDE) >= 0;
  }

  /**
   * Fails where a whole number or decimal overflows. The operands are both decimals, or else have
   * one type. Where a divisor is zero the result is anything: see {@link #rejectingZero}.
   */
  public Kernel checked(Expr left, Expr right, Type result) {
    Slots constant =
        right instanceof Expr.Constant known && known.isPresent() ? known.value() : null;
    if (left.type().is(Type.Kind.DECIMAL)) {
      Kernel kernel = DecimalArithmetic.kernel(this, left.type(), right.type(), result);
      // A result lacks room only if its precision was capped, or PMOD adds a larger divisor.
      boolean total =
          this != PMOD && result.is(Type.Kind.DECIMAL) && result.precision() < Type.MAX_PRECISION;
      return Kernel.of(
          kernel
              .traits()
              .failing(!total)
              .ascending(total && constant != null && ascends(constant.decimal(0).signum())),
          kernel);
    } else if (result.isFloating()) {
      return constant != null
              && Double.isFinite(constant.doubles[0])
              && ascends(constant.doubles[0])
          ? floating().ascending()
          : floating();
    }
    return divides() && constant != null && constant.longs[0] > 0
        ? by(new Divisor(constant.longs[0]), result.lane())
        : whole(result);
  }

  /** Adds or subtracts whole numbers, which wrap round in the result's lane. */
  public Kernel wrapping() {
    return switch (this) {
      case ADD -> Lanewise.integers(Long::sum).by(Instruction.ADD);
      case SUBTRACT -> Lanewise.integers((a, b) -> a - b).by(Instruction.SUBTRACT);
      default -> throw new IllegalArgumentException(this + " does not wrap");
    };
  }

  /**
   * Fails the rows in which the second argument is zero, or makes them NULL if there is no reason.
   */
  public static Kernel rejectingZero(Kernel division, @Nullable String reason) {
    Traits traits = division.traits();
    return Kernel.of(
        traits.failing(traits.canFail() || reason != null).ascending(false),
        (in, out) -> {
          long[] zeros = out.marks();
          Comparison.findZeros(in[1], out.count, zeros);
          for (int w = 0; w < out.words(); w++) {
            long rest = zeros[w] & out.presentWord(w);
            out.setNulls(w, rest);
            for (; reason != null && rest != 0; rest &= rest - 1) {
              out.fail(w * Long.SIZE + Long.numberOfTrailingZeros(rest), reason);
            }
          }
          division.apply(in, out);
        });
  }

  /** Negates a number or takes its absolute value, with so many digits if it is a decimal. */
  public static Kernel withSign(Type type, boolean absolute, MathContext digits) {
    if (type.isFloating()) {
      return absolute
          ? Lanewise.floats((a, _) -> Math.abs(a)).by(Instruction.ABS)
          : Lanewise.floats((a, _) -> -a).by(Instruction.NEGATE);
    }
    return (absolute
            ? Lanewise.integers((a, _) -> Math.abs(a)).by(Instruction.ABS)
            : Lanewise.integers((a, _) -> -a).by(Instruction.NEGATE))
        .orElse(
            (in, out, i) -> {
              BigDecimal value = in[0].decimal(i);
              if (absolute && value.signum() >= 0) {
                out.copy(i, in[0], i);
              } else if (type.is(Type.Kind.DECIMAL)) {
                out.setDecimal(i, value.negate(digits));
              } else {
                out.longs[i] = type.checked(Math.negateExact(in[0].longs[i]));
              }
            });
  }

  private boolean ascends(double right) {
    return this == ADD || this == SUBTRACT || ((this == MULTIPLY || this == DIVIDE) && right > 0);
  }

  private Kernel floating() {
    return switch (this) {
      case ADD -> Lanewise.floats(Double::sum).by(Instruction.ADD);
      case SUBTRACT -> Lanewise.floats((a, b) -> a - b).by(Instruction.SUBTRACT);
      case MULTIPLY -> Lanewise.floats((a, b) -> a * b).by(Instruction.MULTIPLY);
      case DIVIDE, DIV -> Lanewise.floats((a, b) -> a / b).by(Instruction.DIVIDE);
      case REMAINDER ->
          Kernel.perRow((in, out, i) -> out.setFloating(i, in[0].doubles[i] % in[1].doubles[i]))
              .total(10);
      case PMOD ->
          Kernel.perRow(
                  (in, out, i) -> {
                    double b = in[1].doubles[i];
                    out.setFloating(i, in[0].doubles[i] % b);
                    if (out.doubles[i] < 0) {
                      out.setFloating(i, out.doubles[i] + b);
                      out.setFloating(i, out.doubles[i] % b);
                    }
                  })
              .total(10);
    };
  }

  private Kernel by(Divisor divisor, Lane lane) {
    return switch (this) {
      case REMAINDER ->
          lane.isWide()
              ? Lanewise.integers((a, _) -> divisor.remainder(a))
              : Lanewise.integers((a, _) -> divisor.remainderOfInt(a));
      case PMOD -> Lanewise.integers((a, _) -> divisor.floorMod(a));
      default -> Lanewise.integers((a, _) -> divisor.divide(a)).ascending();
    };
  }

  private Kernel whole(Type type) {
    Lanewise lanes = onIntegers(type.lane());
    return this == REMAINDER || this == PMOD
        ? lanes
        : lanes.orElse(
            (in, out, i) -> out.longs[i] = type.checked(exact(in[0].longs[i], in[1].longs[i])));
  }

  /** Is unsure where a long overflows. */
  Lanewise onIntegers(Lane lane) {
    return switch (this) {
      case ADD -> Lanewise.integers(Lanewise::sum).by(Instruction.ADD);
      case SUBTRACT -> Lanewise.integers(Lanewise::difference).by(Instruction.SUBTRACT);
      case MULTIPLY -> Lanewise.integers(Lanewise::product).by(Instruction.MULTIPLY);
      case DIVIDE, DIV -> Lanewise.integers((a, b) -> a / nonZero(b));
      case REMAINDER -> Lanewise.integers((a, b) -> a % nonZero(b));
      case PMOD ->
          Lanewise.integers(
              (a, b) -> {
                long rest = a % nonZero(b);
                // With a negative divisor, the sum wraps round in its lane.
                return rest >= 0
                    ? rest
                    : (lane.isWide() ? rest + b : (int) (rest + b)) % nonZero(b);
              });
    };
  }

  /** A slot that is not present may hold a zero. */
  static long nonZero(long divisor) {
    return divisor | Branchless.isZero(divisor);
  }

  private long exact(long a, long b) {
    return switch (this) {
      case ADD -> Math.addExact(a, b);
      case SUBTRACT -> Math.subtractExact(a, b);
      case MULTIPLY -> Math.multiplyExact(a, b);
      default -> Math.divideExact(a, b);
    };
  }
}
