package dev.sluice.internal.gather;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the memory of closed results for the next ones, as the system would clear each page again.
 * A block is charged to the caller's allocator while it is in use. Idle and used blocks together
 * stay near what results have held at one time, and an idle one is soon given back.
 */
public final class PagePool {
  /** Allocators keep and reuse blocks that are smaller. */
  private static final long LEAST_BYTES = Pages.SMALL + 1;

  /** The pool starts after this much output, as linking its calls would slow a small job. */
  private static final AtomicLong BYTES_BEFORE_START = new AtomicLong(16 << 20);

  private static final long MOST_IDLE_BYTES =
      Long.getLong("sluice.poolMegabytes", System.getProperty("os.name").equals("Linux") ? 1024 : 0)
          << 20;

  private static final Duration MOST_IDLE_TIME = Duration.ofSeconds(1);

  /** Keeps the search for a block short. */
  private static final int MOST_IDLE_BLOCKS = 1024;

  private record Block(long address, long size, long idleSince) {}

  /** The longest idle first. It guards the other fields too. */
  private static final List<Block> IDLE = new ArrayList<>();

  private static long idleBytes;
  private static long usedBytes;
  private static long mostUsedBytes;
  private static boolean watched;

  private PagePool() {}

  /** The memory that waits for a result. */
  public static long idleBytes() {
    synchronized (IDLE) {
      return idleBytes;
    }
  }

  /** A buffer of at least this size, which holds stale bytes. */
  static ArrowBuf allocate(BufferAllocator allocator, long bytes) {
    // A block may be larger than asked for, which must not break a limit that the result meets.
    Block block =
        bytes >= LEAST_BYTES
                && MOST_IDLE_BYTES > 0
                && BYTES_BEFORE_START.addAndGet(-bytes) < 0
                && allocator.getHeadroom() / 2 > bytes
            ? take(bytes)
            : null;
    if (block == null) {
      return allocator.buffer(bytes);
    }
    Loan loan = new Loan(block);
    try {
      return allocator.wrapForeignAllocation(loan).clear();
    } catch (RuntimeException | Error refused) {
      loan.release0();
      throw refused;
    }
  }

  private static @Nullable Block take(long bytes) {
    // Sizes come in eight steps to each doubling, so that results of about one size share blocks.
    long step = Math.max(Pages.SMALL, Long.highestOneBit(bytes) / 8);
    long size = Math.ceilDiv(bytes, step) * step;
    long keep;
    synchronized (IDLE) {
      int best = -1;
      for (int i = 0; i < IDLE.size(); i++) {
        long own = IDLE.get(i).size();
        if (own >= size && own <= (best < 0 ? size + size / 4 : IDLE.get(best).size())) {
          best = i;
        }
      }
      usedBytes += best >= 0 ? IDLE.get(best).size() : size;
      mostUsedBytes = Math.max(mostUsedBytes, usedBytes);
      if (best >= 0) {
        idleBytes -= IDLE.get(best).size();
        return IDLE.remove(best);
      }
      keep = mostUsedBytes + mostUsedBytes / 4 - usedBytes;
    }
    trim(keep);
    long address = Pages.map(size);
    if (address == -1) {
      synchronized (IDLE) {
        usedBytes -= size;
      }
      return null;
    }
    return new Block(address, size, 0);
  }

  private static void giveBack(Block block) {
    synchronized (IDLE) {
      IDLE.add(new Block(block.address(), block.size(), System.nanoTime()));
      idleBytes += block.size();
      usedBytes -= block.size();
      if (!watched) {
        Thread.ofPlatform()
            .daemon()
            .name("sluice-pool")
            .inheritInheritableThreadLocals(false)
            .start(PagePool::watch);
        watched = true;
      }
    }
    trim(MOST_IDLE_BYTES);
  }

  /** Ends once the pool is empty, so that an idle program has neither the memory nor the thread. */
  private static void watch() {
    while (true) {
      LockSupport.parkNanos(MOST_IDLE_TIME.toNanos() / 2);
      trim(MOST_IDLE_BYTES);
      synchronized (IDLE) {
        if (IDLE.isEmpty()) {
          watched = false;
          mostUsedBytes = usedBytes;
          return;
        }
      }
    }
  }

  /** Unmaps the oldest blocks until at most so many bytes are idle, and none for too long. */
  private static void trim(long mostBytes) {
    while (true) {
      Block oldest;
      synchronized (IDLE) {
        if (IDLE.isEmpty()
            || (idleBytes <= mostBytes
                && IDLE.size() <= MOST_IDLE_BLOCKS
                && System.nanoTime() - IDLE.getFirst().idleSince() < MOST_IDLE_TIME.toNanos())) {
          return;
        }
        oldest = IDLE.removeFirst();
        idleBytes -= oldest.size();
      }
      Pages.unmap(oldest.address(), oldest.size());
    }
  }

  private static final class Loan extends ForeignAllocation {
    private final Block block;

    /** Arrow releases an allocation after some of its own failures, and not after others. */
    private final AtomicBoolean released = new AtomicBoolean();

    Loan(Block block) {
      super(block.size(), block.address());
      this.block = block;
    }

    @Override
    protected void release0() {
      if (!released.getAndSet(true)) {
        giveBack(block);
      }
    }
  }
}
