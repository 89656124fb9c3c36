package dev.sluice.internal.expression;

import dev.sluice.internal.TieredLoop;
import dev.sluice.internal.simd.Instruction;
import dev.sluice.internal.simd.Lane;
import dev.sluice.internal.simd.LaneVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A function of one or two numbers, computed on {@link Lanes} for every slot, present or not. So
 * the function must never throw. A function of one number ignores its second operand.
 *
 * <p>One that has an {@linkplain #orElse exact kernel} need not handle every value. It leaves a row
 * to that kernel by giving {@link #UNSURE}, NaN, or an integer that the result's type cannot hold.
 */
public final class Lanewise implements Kernel {
  public static final long UNSURE = Long.MIN_VALUE;

  /** The same values, as another type that has the same lanes. */
  public static final Kernel SAME =
      Kernel.of(Traits.FREE, (in, out) -> out.lanes.borrow(in[0].lanes.numbers()));

  /** Runs the scalar loop from a slot on, and marks the slots that it is unsure of. */
  interface Loop {
    void run(Object function, Slots left, Slots right, Slots out, int from, boolean checked);
  }

  private record Use(Class<?> function, Lane left, Lane right, Lane out) {}

  private static final TieredLoop<Loop> TIERS =
      new TieredLoop<>(Loop.class, new LaneLoopTemplate());

  private final Object function;
  private final @Nullable Instruction instruction;
  private final @Nullable PerRow exact;

  private Lanewise(Object function, @Nullable Instruction instruction, @Nullable PerRow exact) {
    this.function = function;
    this.instruction = instruction;
    this.exact = exact;
  }

  /** Without an exact kernel, a result wraps round in its lane. */
  public static Lanewise integers(LongBinaryOperator function) {
    return new Lanewise(function, null, null);
  }

  /** A FLOAT result is rounded to its lane. */
  public static Lanewise floats(DoubleBinaryOperator function) {
    return new Lanewise(function, null, null);
  }

  public static Lanewise toFloat(LongToDoubleFunction function) {
    return new Lanewise(function, null, null);
  }

  public static Lanewise toInteger(DoubleToLongFunction function) {
    return new Lanewise(function, null, null);
  }

  public static long sum(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0 ? UNSURE : sum;
  }

  public static long difference(long a, long b) {
    long difference = a - b;
    return ((a ^ b) & (a ^ difference)) < 0 ? UNSURE : difference;
  }

  public static long product(long a, long b) {
    long product = a * b;
    return Math.multiplyHigh(a, b) != product >> 63 ? UNSURE : product;
  }

  /** Names the vector instruction that does the same. */
  public Lanewise by(Instruction vectors) {
    return new Lanewise(function, vectors, exact);
  }

  /** Names the kernel for the rows that the function leaves, and for decimals beyond a long. */
  public Lanewise orElse(PerRow kernel) {
    return new Lanewise(function, instruction, kernel);
  }

  @Override
  public Traits traits() {
    return Traits.FREE.costing(instruction == null ? 1 : 0).failing(exact != null);
  }

  @Override
  public void apply(Slots[] in, Slots out) {
    Slots left = in[0];
    Slots right = in[in.length - 1];
    long[] unsure = out.marks();
    boolean wide = exact != null && (left.anyWide || right.anyWide);
    Arrays.fill(unsure, 0, out.words(), wide ? -1L : 0);
    if (!wide) {
      compute(left, right, out);
    }
    long pending = 0;
    for (int w = 0; w < out.words(); w++) {
      pending |= unsure[w] & out.presentWord(w);
    }
    if (exact != null && pending != 0) {
      left.unpacked();
      right.unpacked();
      out.lanes.edit();
      exact.applyTo(unsure, in, out);
    }
  }

  private void compute(Slots left, Slots right, Slots out) {
    Lane lane = left.type.lane();
    Lane result = out.type.lane();
    MemorySegment results = out.lanes.newNumbers();
    int done = lane == right.type.lane() ? Simd.wholeWords(out.count) : 0;
    if (instruction == null
        || done == 0
        || !LaneVectors.compute(
            instruction,
            lane,
            result,
            left.lanes.numbers(),
            right.lanes.numbers(),
            results,
            done,
            exact == null ? -1 : out.type.greatest())) {
      done = 0;
    }
    if (done < out.count) {
      TIERS
          .get(new Use(function.getClass(), lane, right.type.lane(), result), out.count - done)
          .run(function, left, right, out, done, exact != null);
    }
  }
}
