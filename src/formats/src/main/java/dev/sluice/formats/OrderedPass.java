package dev.sluice.formats;

import dev.sluice.DataException;
import dev.sluice.formats.MemoryExhaustedError.Holder;
import dev.sluice.formats.Workforce.Listener;
import dev.sluice.formats.Workforce.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a {@link Workforce}. Each thread takes a chunk, works on it and files the result. The
 * thread that files the next result due hands over all that are ready, so no thread only writes.
 * The parts of an oversized chunk get a pass of their own, when its turn comes.
 */
final class OrderedPass<T> {
  private static final long MAX_WAITING_BYTES = 64 << 20;

  /** What any result is taken to hold, which also bounds how many wait. */
  private static final long MIN_RESULT_BYTES = 64 << 10;

  private final Scan scan;
  private final Work<T> work;
  private final Listener listener;
  private final int threads;

  // Guarded by scanLock.
  private final Object scanLock = new Object();
  private final List<Thread> helpers = new ArrayList<>();
  private long taken;

  // Guarded by this.
  private final Map<Long, Turn> waiting = new HashMap<>();
  private long waitingBytes;
  private long due;
  private boolean handingOver;
  private boolean ended;
  private @Nullable Throwable failure;

  private volatile boolean needsMoreChunks = true;

  /** A chunk's place in the order, and what came of it. */
  private final class Turn {
    final long number = taken++;
    long chunkSize;
    long bytes = MIN_RESULT_BYTES;
    @Nullable Chunk chunk;
    @Nullable Scan parts;
    @Nullable T result;
    @Nullable Throwable thrown;

    void closeChunk() {
      Chunk open = chunk;
      chunk = null;
      if (open != null) {
        open.close();
      }
    }
  }

  OrderedPass(Scan scan, Work<T> work, Listener listener, int threads) {
    this.scan = scan;
    this.work = work;
    this.listener = listener;
    this.threads = threads;
  }

  /** False if the work ended the pass early. */
  boolean run() throws IOException {
    workUntilDone();
    joinHelpers();
    for (Turn turn : waiting.values()) {
      if (turn.result != null) {
        work.discard(turn.result);
      }
      turn.closeChunk();
    }
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure != null) {
      throw new IllegalStateException(failure);
    }
    return !hasEnded();
  }

  private void workUntilDone() {
    try {
      for (Turn turn; (turn = take()) != null; ) {
        process(turn);
        for (Turn ready = file(turn); ready != null; ready = nextDue()) {
          handOver(ready);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      end(new CancellationException("interrupted"));
    } catch (Throwable e) {
      end(e);
    }
  }

  private @Nullable Turn take() throws InterruptedException {
    awaitRoom();
    synchronized (scanLock) {
      if (!needsMoreChunks) {
        return null;
      }
      Turn turn = new Turn();
      try {
        turn.chunk = scan.next();
        // One more thread for each chunk, so a small input starts few.
        if (turn.chunk != null && helpers.size() + 1 < threads) {
          helpers.add(
              Thread.ofPlatform().name("sluice-chunks").daemon().start(this::workUntilDone));
        }
      } catch (Throwable e) {
        turn.thrown = e;
      }
      if (turn.chunk == null || turn.thrown != null) {
        needsMoreChunks = false;
      }
      return turn.chunk == null && turn.thrown == null ? null : turn;
    }
  }

  private synchronized void awaitRoom() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (waitingBytes >= MAX_WAITING_BYTES && !ended) {
      wait();
    }
  }

  private void process(Turn turn) {
    Chunk chunk = turn.chunk;
    if (chunk == null || turn.thrown != null) {
      return;
    }
    try {
      T result = work.process(chunk);
      turn.result = result;
      turn.chunkSize = chunk.size();
      turn.bytes += work.size(result);
      if (!work.needsChunk(result)) {
        turn.closeChunk();
      }
    } catch (OversizedChunkException e) {
      turn.parts = e.partsOf(chunk);
      turn.bytes = MAX_WAITING_BYTES; // The threads that its parts will get must not be at work.
    } catch (Throwable e) {
      turn.thrown = e;
      needsMoreChunks = false;
    }
  }

  /** Files a turn, and gives the one that is due if this thread is to hand it over. */
  private synchronized @Nullable Turn file(Turn turn) {
    waiting.put(turn.number, turn);
    waitingBytes += turn.bytes;
    return handingOver ? null : nextDue();
  }

  private synchronized @Nullable Turn nextDue() {
    Turn turn = ended ? null : waiting.remove(due);
    handingOver = turn != null;
    if (turn != null) {
      due++;
      if (turn.parts == null) {
        makeRoom(turn);
      }
    }
    return turn;
  }

  private synchronized void makeRoom(Turn turn) {
    waitingBytes -= turn.bytes;
    notifyAll();
  }

  private void handOver(Turn turn) throws IOException {
    try {
      if (turn.thrown != null) {
        end(placed(turn.thrown, turn.chunk));
        if (turn.result != null) {
          work.discard(turn.result);
        }
        return;
      }
      if (turn.parts != null) {
        if (!new OrderedPass<>(turn.parts, work, this::partDone, threads).run()) {
          end(null);
        }
        makeRoom(turn);
        return;
      }
      if (turn.result != null && !work.accept(turn.result)) {
        end(null);
      }
      listener.done(turn.chunkSize);
    } finally {
      turn.closeChunk();
    }
  }

  private void partDone(long size) {
    if (hasEnded()) {
      throw new CancellationException("the pass has ended");
    }
    listener.done(size);
  }

  private synchronized boolean hasEnded() {
    return ended;
  }

  private static Throwable placed(Throwable thrown, @Nullable Chunk chunk) {
    if (chunk == null) {
      return thrown;
    }
    return switch (thrown) {
      case DataException e -> chunk.placed(e);
      case OutOfMemoryError e -> new MemoryExhaustedError(Holder.CHUNKS, chunk.place(-1), e);
      // This is how the JVM tells that a mapped page is gone.
      case InternalError e ->
          new IOException(
              chunk.place(-1) + ": it changed while it was being read, or its disk failed", e);
      default -> thrown;
    };
  }

  private synchronized void end(@Nullable Throwable cause) {
    failure = failure == null ? cause : failure;
    ended = true;
    needsMoreChunks = false;
    notifyAll();
  }

  /** No helper starts after the calling thread has left its loop and passed the lock. */
  private void joinHelpers() {
    List<Thread> started;
    synchronized (scanLock) {
      started = List.copyOf(helpers);
    }
    boolean interrupted = false;
    for (Thread helper : started) {
      while (helper.isAlive()) {
        try {
          helper.join();
        } catch (InterruptedException e) {
          interrupted = true;
          end(new CancellationException("interrupted"));
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
