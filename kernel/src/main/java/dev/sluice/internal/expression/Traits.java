package dev.sluice.internal.expression;

/**
 * What a plan may assume of an operation.
 *
 * @param cost about how many nanoseconds a row takes
 * @param canFail whether it may fail in a row where its arguments do not
 * @param ascends whether its result never falls as its first argument rises, and is never NULL
 * @param packed whether it takes its arguments' {@link Lanes}, so that they need no unpacking
 */
public record Traits(int cost, boolean canFail, boolean ascends, boolean packed) {
  /** Of a function of one row, of which nothing more is known. */
  public static final Traits UNKNOWN = new Traits(10, true, false, false);

  /** Of a loop over lanes or words that runs at the speed of memory. */
  public static final Traits FREE = new Traits(0, false, false, true);

  /** Of a function of unpacked arguments that never fails. */
  public static Traits total(int nanos) {
    return new Traits(nanos, false, false, false);
  }

  public Traits costing(int nanos) {
    return new Traits(nanos, canFail, ascends, packed);
  }

  public Traits failing(boolean fails) {
    return new Traits(cost, fails, ascends, packed);
  }

  public Traits ascending(boolean rises) {
    return new Traits(cost, canFail, rises, packed);
  }
}
