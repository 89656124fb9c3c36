package dev.sluice.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A loop that calls a function for each row. All functions share it at first, so that a small input
 * waits for nothing. One that has seen many rows gets a {@linkplain LoopCopies copy}, into which
 * the JIT inlines it.
 */
public final class TieredLoop<T> {
  /** Sharing costs a few nanoseconds a row, and a copy most of a millisecond. */
  private static final long SHARED_ROWS = 1 << 15;

  private final T shared;
  private final LoopCopies<T> copies;
  private final Map<Object, AtomicLong> rowsSeen = new ConcurrentHashMap<>();

  public TieredLoop(Class<T> type, T shared) {
    this.shared = shared;
    copies = new LoopCopies<>(type, shared.getClass().asSubclass(type));
  }

  /** The loop in which to run some more rows of a use. */
  public T get(Object use, int rows) {
    AtomicLong seen = rowsSeen.computeIfAbsent(use, _ -> new AtomicLong());
    return seen.get() >= SHARED_ROWS || seen.addAndGet(rows) >= SHARED_ROWS
        ? copies.get(use)
        : shared;
  }
}
