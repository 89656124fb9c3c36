package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongToDoubleFunction;

/**
 * The scalar loop of {@link Lanewise}. Each copy meets one function and one set of widths, so the
 * JIT keeps just one side of every choice here.
 */
final class LaneLoopTemplate implements Lanewise.Loop {
  @Override
  public void run(Object function, Slots left, Slots right, Slots out, int from, boolean checked) {
    MemorySegment leftLanes = left.lanes.numbers();
    MemorySegment rightLanes = right.lanes.numbers();
    MemorySegment outLanes = out.lanes.numbers();
    MemorySegment lefts = Segments.local(leftLanes);
    MemorySegment rights = Segments.local(rightLanes);
    MemorySegment results = Segments.local(outLanes);
    boolean wideLeft = left.type.lane().isWide();
    boolean wideRight = right.type.lane().isWide();
    boolean wideOut = out.type.lane().isWide();
    boolean floatsIn = left.type.isFloating();
    boolean floatsOut = out.type.isFloating();
    long least = Math.max(out.type.least(), Lanewise.UNSURE + 1);
    long span = out.type.greatest() - least;
    long[] unsure = out.marks();
    int count = out.count;
    for (int i = from; i < count; i++) {
      long integer = 0;
      double floating = 0;
      if (floatsIn) {
        double a =
            wideLeft
                ? lefts.get(JAVA_DOUBLE_UNALIGNED, 8L * i)
                : lefts.get(JAVA_FLOAT_UNALIGNED, 4L * i);
        if (floatsOut) {
          double b =
              wideRight
                  ? rights.get(JAVA_DOUBLE_UNALIGNED, 8L * i)
                  : rights.get(JAVA_FLOAT_UNALIGNED, 4L * i);
          floating = ((DoubleBinaryOperator) function).applyAsDouble(a, b);
        } else {
          integer = ((DoubleToLongFunction) function).applyAsLong(a);
        }
      } else {
        long a =
            wideLeft
                ? lefts.get(JAVA_LONG_UNALIGNED, 8L * i)
                : lefts.get(JAVA_INT_UNALIGNED, 4L * i);
        if (floatsOut) {
          floating = ((LongToDoubleFunction) function).applyAsDouble(a);
        } else {
          long b =
              wideRight
                  ? rights.get(JAVA_LONG_UNALIGNED, 8L * i)
                  : rights.get(JAVA_INT_UNALIGNED, 4L * i);
          integer = ((LongBinaryOperator) function).applyAsLong(a, b);
        }
      }
      if (floatsOut && wideOut) {
        results.set(JAVA_DOUBLE_UNALIGNED, 8L * i, floating);
      } else if (floatsOut) {
        results.set(JAVA_FLOAT_UNALIGNED, 4L * i, (float) floating);
      } else if (wideOut) {
        results.set(JAVA_LONG_UNALIGNED, 8L * i, integer);
      } else {
        results.set(JAVA_INT_UNALIGNED, 4L * i, (int) integer);
      }
      if (checked
          && (floatsOut
              ? Double.isNaN(floating)
              : Long.compareUnsigned(integer - least, span) > 0)) {
        unsure[i >>> 6] |= 1L << i;
      }
    }
  }
}
