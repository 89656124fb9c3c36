package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkforceTest {
  private static final int CHUNKS = 200;
  private static final int THREADS = 6;

  private final AtomicInteger given = new AtomicInteger();
  private final AtomicInteger openChunks = new AtomicInteger();
  private final AtomicInteger heldResults = new AtomicInteger();
  private final AtomicInteger mostHeld = new AtomicInteger();
  private final List<Integer> accepted = new ArrayList<>();

  private record Numbered(int number, AtomicInteger open) implements Chunk {
    @Override
    public long size() {
      return 1;
    }

    @Override
    public Batch read(List<Integer> columns) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Batch take(Selection rows, List<Integer> columns) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String place(long row) {
      return "chunk " + number + ", row " + row;
    }

    @Override
    public void close() {
      open.decrementAndGet();
    }
  }

  /** Each result counts as 16 MB. */
  private void run(IntConsumer inWorker) throws IOException {
    Scan scan =
        () -> {
          if (given.get() == CHUNKS) {
            return null;
          }
          openChunks.incrementAndGet();
          return new Numbered(given.getAndIncrement(), openChunks);
        };
    new Workforce(THREADS)
        .run(
            scan,
            new Workforce.Work<Integer>() {
              @Override
              public Integer process(Chunk chunk) {
                int number = ((Numbered) chunk).number();
                inWorker.accept(number);
                mostHeld.accumulateAndGet(heldResults.incrementAndGet(), Math::max);
                return number;
              }

              @Override
              public long size(Integer result) {
                return 16 << 20;
              }

              @Override
              public boolean accept(Integer result) {
                discard(result);
                return accepted.add(result);
              }

              @Override
              public void discard(Integer result) {
                heldResults.decrementAndGet();
              }
            });
  }

  private static void dawdleIf(boolean condition) {
    LockSupport.parkNanos(condition ? 50_000_000 : 0);
  }

  @AfterEach
  void everythingWasClosed() {
    assertThat(openChunks).hasValue(0);
    assertThat(heldResults).hasValue(0);
  }

  @Test
  void keepsOrderAndWaitsForASlowChunk() throws IOException {
    run(number -> dawdleIf(number % 100 == 0));
    assertThat(accepted).isEqualTo(IntStream.range(0, CHUNKS).boxed().toList());
    assertThat(mostHeld).hasValueLessThanOrEqualTo(4 + THREADS);
  }

  @Test
  void reportsTheEarliestErrorThoughALaterOneCameFirst() {
    IntConsumer failing =
        number -> {
          dawdleIf(number == 10);
          if (number >= 10) {
            throw new DataException("bad", 3);
          }
        };
    assertThatThrownBy(() -> run(failing)).hasMessage("chunk 10, row 3: bad");
    assertThat(accepted).hasSize(10);
  }

  @Test
  void anInterruptCancels() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> run(_ -> {})).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
