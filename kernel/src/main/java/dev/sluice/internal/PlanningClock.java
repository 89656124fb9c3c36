package dev.sluice.internal;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Tells whether a plan holds the current time, in which case it must not be used again later. */
public final class PlanningClock {
  private static final ScopedValue<AtomicBoolean> WAS_READ = ScopedValue.newInstance();

  private PlanningClock() {}

  /** Plans, and sets the flag if the planning reads the clock. */
  public static <T> T watch(AtomicBoolean wasRead, Supplier<T> planning) {
    return ScopedValue.where(WAS_READ, wasRead).call(planning::get);
  }

  /** Whoever puts the current time into a plan calls this. */
  public static void noteReading() {
    if (WAS_READ.isBound()) {
      WAS_READ.get().set(true);
    }
  }
}
