package dev.sluice.sql;

import java.time.DateTimeException;
import java.util.function.Supplier;

/** Computes a function for the slots of {@code out} that are still present. */
interface Kernel {
  void apply(Slots[] in, Slots out);

  /** A kernel written for one row, which may throw to fail that row alone. */
  interface PerRow extends Kernel {
    void apply(Slots[] in, Slots out, int i);

    @Override
    default void apply(Slots[] in, Slots out) {
      for (int i = 0; i < out.count; i++) {
        try {
          if (out.has(i)) {
            apply(in, out, i);
          }
        } catch (RowFailure | ArithmeticException | DateTimeException e) {
          out.fail(i, String.valueOf(e.getMessage()));
        }
      }
    }
  }

  static Kernel perRow(PerRow kernel) {
    return kernel;
  }

  /** A kernel whose results are ranges of its first argument's bytes or elements. */
  static Kernel slicing(PerRow kernel) {
    return (in, out) -> {
      out.borrow(in[0]);
      kernel.apply(in, out);
    };
  }

  /** This kernel, giving NULL where it would fail. The arguments' failures still count. */
  default Kernel orNull() {
    return (in, out) -> {
      apply(in, out);
      for (int i = 0; out.anyFailed && i < out.count; i++) {
        boolean inherited = false;
        for (int k = 0; k < in.length && out.failed(i); k++) {
          inherited |= in[k].failed(i);
        }
        if (out.failed(i) && !inherited) {
          out.setNull(i);
        }
      }
    };
  }

  /**
   * Makes nodes that run a kernel, each with its own. The first argument that has failed, or is
   * NULL if the function is strict, settles a row, as it does in Spark.
   */
  static Node.Factory nodes(Supplier<? extends Kernel> kernels, boolean strict) {
    return (type, arguments) -> {
      Kernel kernel = kernels.get();
      Slots[] in = new Slots[arguments.length];
      Slots out = new Slots(type);
      return rows -> {
        out.reset(rows.count);
        for (int k = 0; k < in.length; k++) {
          in[k] = arguments[k].evaluate(rows);
          out.inherit(in[k], strict);
        }
        kernel.apply(in, out);
        return out;
      };
    };
  }
}
