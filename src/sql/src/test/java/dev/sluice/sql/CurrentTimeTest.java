package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BoundFilter;
import dev.sluice.Filter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock stands still in a bound filter, and nowhere else. */
class CurrentTimeTest {
  @ParameterizedTest
  @ValueSource(strings = {"now()", "current_timestamp", "timestamp 'now'"})
  void eachBindingAndEachUnboundCallReadsTheClock(String now) {
    try (var allocator = new RootAllocator();
        var times = new TimeStampMicroTZVector("t", allocator, "UTC")) {
      times.setSafe(0, 0);
      times.setValueCount(1);
      VectorSchemaRoot batch = VectorSchemaRoot.of(times);
      Filter filter = Filter.of(SparkSql.step("t <= " + now));
      assertThat(filter.select(batch).count()).isOne();
      BoundFilter early = filter.bind(batch.getSchema());

      long later = micros() + 1;
      while (micros() < later) {
        Thread.onSpinWait();
      }
      times.set(0, later);
      assertThat(early.select(batch).count()).isZero();
      assertThat(filter.select(batch).count()).isOne();
      assertThat(filter.bind(batch.getSchema()).select(batch).count()).isOne();
    }
  }

  private static long micros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
