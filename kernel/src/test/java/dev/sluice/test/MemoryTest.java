package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.FilteredReader;
import dev.sluice.Selection;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.VectorReader;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Who owns which buffers, and what becomes of them when memory runs out. */
class MemoryTest extends ArrowTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void aResultOutlivesItsInputAndItsAllocator(Field field) {
    Dice.trials(
        field + " closed",
        4,
        dice -> {
          BufferAllocator inputs = dice.oneIn(2) ? new RootAllocator() : allocator;
          Table table = Table.random(List.of(field), 200, inputs, dice);
          BitSet rows = dice.rows(200);
          Filter filter = dice.oneIn(2) ? Filter.of().withSharedBuffers() : Filter.of();
          try (Filtered result =
              filter
                  .select(table.batch(), selection(rows, 200))
                  .gather(table.batch(), table.dictionaries(), allocator)) {
            assertColumns(
                VectorReader.read(table.batch(), table.dictionaries()),
                table.cells(rows(Selection.all(200))));
            assertThat(result.rows().getVector(0).getField()).isEqualTo(table.vector(0).getField());
            table.close();
            if (!inputs.equals(allocator)) {
              inputs.close();
            }
            assertHolds(result, table, rows);
          }
        });
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void aResultSurvivesARefillInPlace(Field field) {
    try (Table table = Table.random(List.of(field), 200, allocator, new Dice(1));
        Filtered result = Filter.of().apply(table.batch(), table.dictionaries(), allocator)) {
      overwrite(table.vector(0));
      for (long id : table.dictionaries().getDictionaryIds()) {
        overwrite(table.dictionaries().lookup(id).getVector());
      }
      assertHolds(result, table, rows(Selection.all(200)));
    }
  }

  private static void overwrite(FieldVector vector) {
    vector.getFieldBuffers().forEach(buffer -> buffer.setZero(0, buffer.capacity()));
    vector.getChildrenFromFields().forEach(MemoryTest::overwrite);
  }

  @Test
  void sharedBuffersAreSlicesWhereTheRowsAreOneRun() {
    Table table =
        table()
            .with("x", INT64, cells(1000, row -> row))
            .with("s", TEXT, cells(1000, row -> "abcd"));
    Filter run = Filter.where("x >= 100", "x < 900");
    try (Filtered shared = run.withSharedBuffers().apply(table.batch(), allocator);
        Filtered copied = run.apply(table.batch(), allocator)) {
      long numbers = table.vector(0).getDataBufferAddress() + 100 * 8;
      long text =
          table.vector(1).getDataBufferAddress()
              + table.vector(1).getOffsetBuffer().getInt(100 * 4);
      assertThat(shared.rows().getVector(0).getDataBufferAddress()).isEqualTo(numbers);
      assertThat(shared.rows().getVector(1).getDataBufferAddress()).isEqualTo(text);
      assertThat(copied.rows().getVector(0).getDataBufferAddress()).isNotEqualTo(numbers);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void runningOutOfMemoryAnywhereLeaksNothing(Field field) {
    Dice dice = new Dice(2);
    try (Table table =
        Table.random(List.of(field, field("y", TEXT)), 150, allocator, dice)
            .with("keep", BOOL, cells(150, row -> row % 3 > 0))) {
      Filter filter = Filter.where("keep = true");
      failEachAllocation(
          limited -> filter.apply(table.batch(), table.dictionaries(), limited).close());
      failEachAllocation(
          limited -> {
            try (Batches source = new Batches(table, 100, allocator);
                FilteredReader kept = filter.stream(source, limited)) {
              Batches.drain(kept);
            }
          });
    }
  }

  @Test
  void runningOutOfMemoryOnSeveralThreadsLeaksNothing() {
    List<Field> fields =
        List.of(
            field("a", TEXT),
            field("b", ArrowType.List.INSTANCE, field("item", TEXT)),
            field("c", INT64));
    try (Table table = Table.random(fields, 3 * Dice.MORSEL, allocator, new Dice(3))) {
      failEachAllocation(
          limited -> Filter.of().withThreads(4).apply(table.batch(), limited).close());
      failEachAllocation(limited -> Selection.all(100).toBitVector("mask", limited).close());
    }
  }

  private interface Work {
    void run(BufferAllocator allocator) throws IOException;
  }

  /** Refuses the first allocation, then the second, and so on until the work needs no more. */
  private static void failEachAllocation(Work work) {
    for (int allowed = 0; ; allowed++) {
      AtomicInteger left = new AtomicInteger(allowed);
      AllocationListener refusing =
          new AllocationListener() {
            @Override
            public void onPreAllocation(long size) {
              if (left.getAndDecrement() <= 0) {
                throw new OutOfMemoryException("refused");
              }
            }
          };
      try (BufferAllocator limited = new RootAllocator(refusing, Long.MAX_VALUE)) {
        Throwable thrown = catchThrowable(() -> work.run(limited));
        assertThat(limited.getAllocatedMemory()).as("after %d allocations", allowed).isZero();
        if (thrown == null) {
          assertThat(allowed).isPositive();
          return;
        }
        assertThat(thrown).isInstanceOf(OutOfMemoryException.class);
      }
    }
  }
}
