package dev.sluice.test;

import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.FilteredReader;
import dev.sluice.KeySet;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Leaf;
import dev.sluice.test.support.Replay;
import dev.sluice.test.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sharing between threads, and calls that are interrupted. */
@Timeout(300)
class ConcurrencyTest extends ArrowTest {
  private static final int THREADS = 16;
  private static final int LENGTH = 3 * Dice.MORSEL;

  @AfterEach
  void forgetTheInterrupt() {
    var _ = Thread.interrupted();
  }

  /** The tables' schemas differ, so the threads also race to bind and to convert the keys. */
  @Test
  void sixteenThreadsShareOneFilterAndOneKeySet() throws Exception {
    Object[] numbers = cells(LENGTH, row -> row % 3000);
    Object[] digits = cells(LENGTH, row -> Integer.toString(row % 3000));
    List<Object> words = List.of(cells(LENGTH, row -> "word " + row % 5));
    List<Table> tables =
        List.of(
            table().with("n", INT32, numbers).with(field("s", TEXT), words),
            table().with("n", INT64, numbers).with(dictionary(field("s", TEXT), INT16), words),
            table().with("n", TEXT, digits).with(field("s", TEXT), words));
    BitSet rows = new BitSet();
    IntStream.range(0, LENGTH).filter(row -> row % 5 > 1 && row % 3000 % 7 == 0).forEach(rows::set);
    FieldVector keys = column(INT32, cells(5000, row -> 7 * row)).vector(0);

    for (int round = 0; round < 5; round++) {
      Filter filter =
          Filter.of(
                  Step.where("s contains rd"),
                  Step.keys("n", KeySet.of(keys)),
                  Step.where("s not in [word 0, word 1]"))
              .withThreads(2);
      atOnce(
          thread -> {
            Table table = tables.get(thread % tables.size());
            try (Filtered result = filter.apply(table.batch(), table.dictionaries(), allocator)) {
              assertHolds(result, table, rows);
            }
          });
    }
  }

  @Test
  void anInterruptedCallEndsOnlyWhenItsHelpersHaveStopped() {
    Thread caller = Thread.currentThread();
    var working = new AtomicInteger();
    var morsels = new AtomicInteger();
    var everyThread = new Phaser(4);
    var slowInHelpers =
        new Leaf(
            (_, _, _) -> {
              working.incrementAndGet();
              morsels.incrementAndGet();
              everyThread.arriveAndAwaitAdvance();
              caller.interrupt();
              if (!Thread.currentThread().equals(caller)) {
                LockSupport.parkNanos(50_000_000);
              }
              working.decrementAndGet();
            });
    Filter filter = Filter.of(Step.of(Condition.computed(slowInHelpers))).withThreads(4);

    assertThatThrownBy(() -> filter.select(blank(100 * Dice.MORSEL)))
        .isInstanceOf(CancellationException.class);

    assertThat(working).hasValue(0);
    assertThat(morsels).hasValue(4);
    assertThat(caller.isInterrupted()).isTrue();
  }

  @Test
  void anInterruptAtAnyAllocationOfAGatherLeaksNothing() {
    List<Field> fields =
        List.of(field("a", TEXT), field("b", ArrowType.List.INSTANCE, field("item", TEXT)));
    try (Table table = Table.random(fields, LENGTH, allocator, new Dice(3))) {
      int cancelled = 0;
      for (int allocation = 0; allocation < 12; allocation++) {
        var left = new AtomicInteger(allocation);
        var interrupting =
            new AllocationListener() {
              @Override
              public void onAllocation(long size) {
                if (left.getAndDecrement() == 0) {
                  Thread.currentThread().interrupt();
                }
              }
            };
        try (BufferAllocator child =
            allocator.newChildAllocator("gather", interrupting, 0, Long.MAX_VALUE)) {
          Filter.of().withThreads(4).apply(table.batch(), child).close();
        } catch (CancellationException e) {
          assertThat(e).hasNoSuppressedExceptions();
          cancelled += Thread.interrupted() ? 1 : 0;
        }
      }
      assertThat(cancelled).isGreaterThan(4);
    }
  }

  /** As an engine cancels a query, which also interrupts the helpers that it lent. */
  @Test
  void shuttingAnExecutorDownEndsItsCalls() throws InterruptedException {
    Table table = column(TEXT, cells(LENGTH, row -> "word " + row));
    var started = new CountDownLatch(4);
    List<Future<?>> calls = new ArrayList<>();
    try (var pool = Executors.newFixedThreadPool(8)) {
      Filter filter = Filter.where("x contains 1").withExecutor(pool, 3);
      for (int i = 0; i < 4; i++) {
        calls.add(pool.submit(() -> readForEver(filter, table.batch(), started)));
      }
      started.await();
      pool.shutdownNow();
    }

    assertThat(calls)
        .extracting(Future::exceptionNow)
        .hasOnlyElementsOfType(CancellationException.class);
  }

  @Test
  void aStreamOfEmptyBatchesCanBeInterrupted() throws IOException {
    try (var source =
            new Replay(blank(0), 1000, _ -> Thread.currentThread().interrupt(), allocator);
        FilteredReader kept = Filter.of().stream(source, allocator)) {
      assertThatThrownBy(kept::loadNextBatch).isInstanceOf(CancellationException.class);
    }
  }

  /** An interrupt reaches a source as an IOException, possibly in the middle of a batch. */
  @Test
  void aStreamNeverReadsOnPastAReadThatFailed() throws IOException {
    Replay.Step failsOnce =
        index -> {
          if (index == 0) {
            throw new IOException("interrupted");
          }
        };
    try (var source = new Replay(blank(1), 2, failsOnce, allocator);
        FilteredReader kept = Filter.of().stream(source, allocator)) {
      assertThatThrownBy(kept::loadNextBatch).hasMessage("interrupted");
      assertThatThrownBy(kept::loadNextBatch).hasMessage("interrupted");
    }
  }

  private long readForEver(Filter filter, VectorSchemaRoot batch, CountDownLatch started)
      throws IOException {
    try (var source = new Replay(batch, Long.MAX_VALUE, _ -> {}, allocator);
        FilteredReader kept = filter.stream(source, allocator)) {
      var _ = kept.loadNextBatch();
      started.countDown();
      while (kept.loadNextBatch()) {}
      return kept.waterfall().finalCount();
    }
  }

  private static void atOnce(IntConsumer work) throws Exception {
    var start = new Phaser(THREADS);
    List<Callable<Object>> calls = new ArrayList<>();
    for (int thread : IntStream.range(0, THREADS).toArray()) {
      calls.add(
          Executors.callable(
              () -> {
                start.arriveAndAwaitAdvance();
                work.accept(thread);
              }));
    }
    try (var callers = Executors.newFixedThreadPool(THREADS)) {
      for (Future<Object> done : callers.invokeAll(calls)) {
        done.get();
      }
    }
  }

  private static VectorSchemaRoot blank(int count) {
    return new VectorSchemaRoot(List.of(), List.of(), count);
  }
}
