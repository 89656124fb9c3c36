package dev.sluice.internal.expression;

/**
 * A constant in every slot. It fills them once: kernels never look past the slots of their own
 * result.
 */
public final class Repeated implements Node {
  private final Slots constant;
  private final Slots out;

  public Repeated(Slots constant) {
    this.constant = constant.children.length == 0 ? constant : copyOf(constant);
    out = new Slots(constant.type);
    out.uniform = true;
  }

  /** Threads share a constant, and a kernel may pack the elements that it borrows. */
  private static Slots copyOf(Slots constant) {
    Slots copy = new Slots(constant.type).reset(1);
    copy.copy(0, constant, 0);
    return copy;
  }

  /** At least so many slots. */
  public Slots times(int count) {
    return out.count >= count ? out : out.reset(count).pick(constant, new int[count], true);
  }

  @Override
  public Slots evaluate(Rows rows) {
    return times(rows.count);
  }
}
