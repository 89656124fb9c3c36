package dev.sluice.internal.expression;

import java.util.function.Supplier;

/** What an expression does with its arguments. Threads share it, and each has it make a node. */
public record Operation(Traits traits, Factory nodes) {
  /** Makes a node from its result type and its arguments' nodes. */
  public interface Factory {
    Node create(Type type, Node[] arguments);
  }

  /** Runs a kernel that has no state. */
  public static Operation of(Kernel kernel, boolean strict) {
    return of(kernel.traits(), () -> kernel, strict);
  }

  /**
   * Runs a kernel of which each node gets its own. The first argument that has failed, or is NULL
   * if the operation is strict, settles a row.
   */
  public static Operation of(Traits traits, Supplier<? extends Kernel> kernels, boolean strict) {
    return new Operation(
        traits,
        (type, arguments) -> {
          Kernel kernel = kernels.get();
          Slots[] in = new Slots[arguments.length];
          Slots out = new Slots(type);
          return rows -> {
            out.reset(rows);
            for (int k = 0; k < in.length; k++) {
              Slots argument = arguments[k].evaluate(rows);
              in[k] = traits.packed() ? argument : argument.unpacked();
              out.inherit(argument, strict);
            }
            kernel.apply(in, out);
            return out;
          };
        });
  }
}
