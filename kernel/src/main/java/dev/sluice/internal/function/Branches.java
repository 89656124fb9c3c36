package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Node;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Rows;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import java.util.Arrays;

/** The operations that want each later operand for just the rows that are still unsettled. */
public final class Branches {
  public static final Operation AND = operation((_, terms) -> junction(terms, false));
  public static final Operation OR = operation((_, terms) -> junction(terms, true));

  /** Takes conditions and results in turn, and last the result for the other rows. */
  public static final Operation CASE = operation(Branches::cases);

  public static final Operation COALESCE = operation(Branches::coalesce);

  /** The value of its operand, or NULL where that fails for any reason. */
  public static final Operation RECOVER = operation((type, operands) -> recover(type, operands[0]));

  public static final Kernel NOT =
      Kernel.of(
          Traits.FREE,
          (in, out) -> {
            long[] truths = in[0].lanes.truths();
            long[] opposites = out.lanes.newTruths();
            for (int w = 0; w < out.words(); w++) {
              opposites[w] = ~truths[w];
            }
          });

  /** Is not strict. */
  public static final Kernel IS_NULL =
      Kernel.of(
          Traits.FREE,
          (in, out) -> {
            long[] truths = out.lanes.newTruths();
            for (int w = 0; w < out.words(); w++) {
              truths[w] = in[0].nullWord(w);
            }
          });

  private Branches() {}

  private static Operation operation(Operation.Factory nodes) {
    return new Operation(Traits.FREE, nodes);
  }

  /** AND, which FALSE settles, or OR, which TRUE does. */
  private static Node junction(Node[] terms, boolean settling) {
    Slots out = new Slots(Type.BOOLEAN);
    Rows unsettled = new Rows();
    long flip = settling ? -1L : 0;
    return rows -> {
      long[] open = unsettled.narrow(rows);
      long[] unknown = out.reset(rows).marks();
      Arrays.fill(unknown, 0);
      for (int t = 0; t < terms.length && unsettled.wantedCount() > 0; t++) {
        Slots term = terms[t].evaluate(unsettled);
        long[] truths = term.lanes.truths();
        for (int w = 0; w < out.words(); w++) {
          out.takeFailures(term, w, open[w]);
          unknown[w] |= term.nullWord(w);
          open[w] &= term.nullWord(w) | (term.presentWord(w) & (truths[w] ^ flip));
        }
      }
      long[] result = out.lanes.newTruths();
      for (int w = 0; w < out.words(); w++) {
        result[w] = open[w] ^ flip;
        out.setNulls(w, open[w] & unknown[w]);
      }
      return out;
    };
  }

  private static Node cases(Type type, Node[] parts) {
    Slots out = new Slots(type);
    Rows unsettled = new Rows();
    Rows matched = new Rows();
    return rows -> {
      long[] open = unsettled.narrow(rows);
      out.reset(rows);
      for (int p = 0; p + 1 < parts.length && unsettled.wantedCount() > 0; p += 2) {
        Slots test = parts[p].evaluate(unsettled);
        long[] truths = test.lanes.truths();
        long[] chosen = matched.narrow(unsettled);
        for (int w = 0; w < out.words(); w++) {
          out.takeFailures(test, w, open[w]);
          chosen[w] &= test.presentWord(w) & truths[w];
          open[w] &= ~(chosen[w] | test.failedWord(w));
        }
        if (matched.wantedCount() > 0) {
          out.take(parts[p + 1].evaluate(matched), chosen);
        }
      }
      if (unsettled.wantedCount() > 0) {
        out.take(parts[parts.length - 1].evaluate(unsettled), open);
      }
      return out;
    };
  }

  private static Node coalesce(Type type, Node[] options) {
    Slots out = new Slots(type);
    Rows unsettled = new Rows();
    return rows -> {
      long[] open = unsettled.narrow(rows);
      out.reset(rows);
      for (int o = 0; o < options.length && unsettled.wantedCount() > 0; o++) {
        Slots option = options[o].evaluate(unsettled);
        out.take(option, open);
        for (int w = 0; w < out.words(); w++) {
          open[w] &= option.nullWord(w);
        }
      }
      return out;
    };
  }

  private static Node recover(Type type, Node operand) {
    Slots out = new Slots(type);
    Rows all = new Rows();
    return rows -> {
      Slots in = operand.evaluate(rows);
      if (!in.anyFailed) {
        return in;
      }
      out.reset(rows).take(in, all.narrow(rows));
      for (int w = 0; w < out.words(); w++) {
        out.setNulls(w, out.failedWord(w));
      }
      return out;
    };
  }
}
