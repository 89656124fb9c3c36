package dev.sluice.internal.function;

import dev.sluice.Op;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.simd.Relation;

/** Compares two values that are stored alike. -0.0 equals 0.0. */
public record Comparison(Op op, NaN nan) implements Kernel {
  /** Where NaN stands among the floats. */
  public enum NaN {
    /** Above all others, and equal to itself. */
    GREATEST,
    /** Nowhere, as IEEE 754 has it: it is unequal to everything. */
    UNORDERED
  }

  public static final Comparison EQUAL = new Comparison(Op.EQ, NaN.GREATEST);

  /** TRUE where two values are equal or both NULL, and FALSE elsewhere. */
  public static final Operation NOT_DISTINCT =
      Operation.of(
          Traits.FREE,
          () -> {
            Slots verdicts = new Slots(Type.BOOLEAN);
            return (in, out) -> {
              long[] equal = EQUAL.where(in[0], in[1], out, verdicts);
              long[] truths = out.lanes.newTruths();
              for (int w = 0; w < out.words(); w++) {
                truths[w] = equal[w] | (in[0].nullWord(w) & in[1].nullWord(w));
              }
            };
          },
          false);

  private static final Kernel EQUAL_TEXTS =
      Kernel.testing((in, i) -> Utf8.equal(in[0], i, in[1], i));
  private static final Kernel AT_MOST_TEXTS =
      Kernel.testing((in, i) -> Utf8.compare(in[0], i, in[1], i) <= 0);
  private static final Kernel EQUAL_VALUES =
      Kernel.testing((in, i) -> Order.equal(in[0], i, in[1], i));
  private static final Kernel AT_MOST_VALUES =
      Kernel.testing((in, i) -> Order.compare(in[0], i, in[1], i) <= 0);

  /** The greatest or least of the arguments that are not NULL. It is not strict. */
  public static Operation extreme(boolean greatest) {
    Comparison better = new Comparison(greatest ? Op.GT : Op.LT, NaN.GREATEST);
    return Operation.of(
        Traits.FREE.costing(1),
        () -> {
          Slots verdicts = new Slots(Type.BOOLEAN);
          return (in, out) -> {
            long[] chosen = out.marks();
            for (int w = 0; w < out.words(); w++) {
              chosen[w] = out.presentWord(w);
            }
            out.take(in[0], chosen);
            for (int k = 1; k < in.length; k++) {
              long[] wins = better.where(in[k], out, out, verdicts);
              for (int w = 0; w < out.words(); w++) {
                wins[w] = (wins[w] | out.nullWord(w)) & chosen[w] & in[k].presentWord(w);
              }
              out.take(in[k], wins);
            }
          };
        },
        false);
  }

  /** Sets the bits of the slots that are zero, in a block of numbers. */
  static void findZeros(Slots numbers, int count, long[] zeros) {
    LaneComparisons.compare(Relation.ZERO, numbers, numbers, count, zeros);
  }

  /**
   * The slots that are present in two operands and a result, and in which this comparison holds.
   */
  long[] where(Slots left, Slots right, Slots result, Slots verdicts) {
    verdicts.reset(result.count).inherit(result, true);
    verdicts.inherit(left, true);
    verdicts.inherit(right, true);
    apply(new Slots[] {left, right}, verdicts);
    long[] truths = verdicts.lanes.truths();
    for (int w = 0; w < result.words(); w++) {
      truths[w] &= verdicts.presentWord(w);
    }
    return truths;
  }

  @Override
  public Traits traits() {
    return Traits.FREE;
  }

  @Override
  public void apply(Slots[] in, Slots out) {
    // A constant goes on the right.
    boolean mirrored = in[0].uniform && !in[1].uniform;
    Slots left = in[mirrored ? 1 : 0];
    Slots right = in[mirrored ? 0 : 1];
    boolean equality = op == Op.EQ || op == Op.NE;
    boolean above = !equality && (op == Op.GT || op == Op.GE) != mirrored;
    boolean strict = op == Op.LT || op == Op.GT;
    boolean floating = left.type.isFloating();
    boolean negated;
    if (floating && nan == NaN.UNORDERED) {
      negated = op == Op.NE;
      test(
          equality ? Relation.EQUAL : strict ? Relation.LESS : Relation.AT_MOST,
          above ? right : left,
          above ? left : right,
          out);
    } else if (floating && right.uniform && !Double.isNaN(right.unpacked().doubles[0])) {
      // Against a number, NaN is what is neither below nor equal.
      negated = op == Op.NE || above;
      test(
          equality ? Relation.EQUAL : strict != above ? Relation.LESS : Relation.AT_MOST,
          left,
          right,
          out);
    } else if (equality) {
      negated = op == Op.NE;
      test(floating ? Relation.EQUAL_OR_BOTH_NAN : Relation.EQUAL, left, right, out);
    } else {
      // In a total order, one value is less than another unless that other is at most the one.
      negated = strict;
      test(
          floating ? Relation.AT_MOST_OR_RIGHT_NAN : Relation.AT_MOST,
          above != strict ? right : left,
          above != strict ? left : right,
          out);
    }
    long[] truths = out.lanes.truths();
    for (int w = 0; negated && w < out.words(); w++) {
      truths[w] = ~truths[w];
    }
  }

  /** All but floats are tested only for EQUAL and AT_MOST. */
  private static void test(Relation relation, Slots left, Slots right, Slots out) {
    boolean equality = relation == Relation.EQUAL;
    if (left.type.is(Type.Kind.BOOLEAN)) {
      compareTruths(left.lanes.truths(), right.lanes.truths(), equality, out);
    } else if (left.storage.isPacked() && !left.anyWide && !right.anyWide) {
      LaneComparisons.compare(relation, left, right, out.count, out.lanes.newTruths());
    } else {
      Kernel test =
          left.storage == Type.Storage.BYTES
              ? (equality ? EQUAL_TEXTS : AT_MOST_TEXTS)
              : equality ? EQUAL_VALUES : AT_MOST_VALUES;
      test.apply(new Slots[] {left.unpacked(), right.unpacked()}, out);
    }
  }

  private static void compareTruths(long[] left, long[] right, boolean equality, Slots out) {
    long[] truths = out.lanes.newTruths();
    for (int w = 0; w < out.words(); w++) {
      truths[w] = equality ? ~(left[w] ^ right[w]) : ~left[w] | right[w];
    }
  }
}
