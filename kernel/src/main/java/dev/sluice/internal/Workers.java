package dev.sluice.internal;

import java.io.Serial;
import java.io.Serializable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares numbered tasks between the calling thread and some helpers. */
public final class Workers implements Serializable {
  /** The calling thread alone. */
  public static final Workers CALLER = new Workers(1, null);

  @Serial private static final long serialVersionUID = 1;

  private final int threads;
  private final transient @Nullable Executor executor;

  /**
   * Up to {@code threads} threads, of which all but the caller's come from the executor or a shared
   * pool.
   */
  public Workers(int threads, @Nullable Executor executor) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + threads);
    }
    this.threads = threads;
    this.executor = executor;
  }

  public int threads() {
    return threads;
  }

  public Workers withThreads(int threads) {
    return new Workers(threads, executor);
  }

  /**
   * Runs tasks 0 to {@code tasks - 1}, started in that order, and returns only when no helper is at
   * work any more, even after a failure: the caller may then free what the tasks used. Of several
   * failures, that of the lowest task is thrown.
   *
   * @param worker called once on each thread that gets a task, so that it can hold scratch space
   * @throws CancellationException if the calling thread is interrupted
   */
  public void run(int tasks, Supplier<IntConsumer> worker) {
    checkInterrupt(Thread.currentThread());
    Job job = new Job(tasks, worker);
    try {
      for (int i = 1; i < Math.min(threads, tasks); i++) {
        (executor == null ? SharedPool.EXECUTOR : executor).execute(job::help);
      }
    } catch (RejectedExecutionException saturated) {
      // The caller does the work that helpers do not.
    } catch (RuntimeException | Error failure) {
      job.fail(-1, failure);
    }
    job.work();
    job.finish();
  }

  private static void checkInterrupt(Thread caller) {
    if (caller.isInterrupted()) {
      throw new CancellationException("the filter was interrupted");
    }
  }

  private static final class SharedPool {
    static final Executor EXECUTOR =
        Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("sluice-worker-", 1).factory());
  }

  private static final class Job {
    private final Thread caller = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private final int tasks;
    private final Supplier<IntConsumer> workers;
    private int activeHelpers;
    private int failedTask = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    Job(int tasks, Supplier<IntConsumer> workers) {
      this.tasks = tasks;
      this.workers = workers;
    }

    /**
     * A helper that starts late finds no task left, so the caller never waits for one in a queue.
     */
    void help() {
      synchronized (this) {
        activeHelpers++;
      }
      work();
      synchronized (this) {
        activeHelpers--;
        notifyAll();
      }
    }

    void work() {
      IntConsumer worker = null;
      for (int task = next.getAndIncrement(); task < tasks; task = next.getAndIncrement()) {
        try {
          checkInterrupt(caller);
          worker = worker == null ? workers.get() : worker;
          worker.accept(task);
        } catch (Throwable thrown) {
          fail(task, thrown);
        }
      }
    }

    synchronized void fail(int task, Throwable thrown) {
      next.set(tasks);
      if (task < failedTask) {
        failedTask = task;
        failure = thrown;
      }
    }

    synchronized void finish() {
      boolean interrupted = false;
      while (activeHelpers > 0) {
        try {
          wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      if (interrupted) {
        caller.interrupt();
      }
      switch (failure) {
        case null -> {}
        case RuntimeException e -> throw e;
        case Error e -> throw e;
        default -> throw new IllegalStateException(failure);
      }
    }
  }
}
