package dev.sluice.internal.expression;

import dev.sluice.internal.TieredLoop;

/** Runs a function of one row on the present slots of a block. */
interface RowLoops {
  TieredLoop<RowLoops> TIERS = new TieredLoop<>(RowLoops.class, new RowLoopTemplate());

  void apply(Kernel.PerRow kernel, long[] slots, Slots[] in, Slots out);

  <T> void apply(Kernel.Prepared<T> kernel, T prepared, Slots[] in, Slots out);

  void test(Kernel.RowTest test, Slots[] in, Slots out);
}
