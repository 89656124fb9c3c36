package dev.sluice.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap near the size of what is live.
 *
 * <p>The maximum heap has to be large, for key sets and big row groups. But the JVM's collectors
 * then grow the old generation rather than collect it, and a long run would fill it with dead
 * buffers. No flag sets a soft maximum for them, so this asks for the full collections.
 */
final class HeapKeeper {
  /** Garbage that may pile up in any case. It includes the launcher's young generation. */
  private static final long SLACK_BYTES = 192 << 20;

  private static final Duration INTERVAL = Duration.ofMillis(20);

  private HeapKeeper() {}

  /** Watches the heap for as long as the JVM runs, so it needs a daemon thread. */
  static void watch() {
    long live = 0;
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(INTERVAL.toNanos());
      // Growing with what is live keeps the cost of collections linear while a key set is built.
      if (used() > live + Math.max(SLACK_BYTES, live / 2)) {
        System.gc();
        live = used();
      }
    }
  }

  private static long used() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory();
  }
}
