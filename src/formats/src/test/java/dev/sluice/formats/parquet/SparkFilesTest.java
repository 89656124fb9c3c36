package dev.sluice.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.TimeStampMilliTZVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spark 4.3.0 wrote {@link #TIMES} to each file, in the session zone America/New_York: as a DATE, a
 * TIMESTAMP in UTC, a TIMESTAMP_NTZ, and the first two in a list of structs. A file's name tells
 * its {@code outputTimestampType}, and which of the two rebase modes was LEGACY. The last is from
 * Asia/Almaty instead, whose offset has changed since Spark made its tables.
 */
class SparkFilesTest extends FileTestBase {
  static final List<String> FILES =
      List.of(
          "int96",
          "legacy-int96",
          "legacy-dates",
          "legacy-micros",
          "legacy-millis",
          "legacy-almaty");

  private static final List<String> TIMES =
      List.of(
          "0001-01-01 00:00:00",
          "1000-02-28 23:59:59.999",
          "1000-03-01 12:00:00",
          "1582-10-04 12:00:00",
          "1582-10-15 12:00:00",
          "1850-06-01 01:02:03.004",
          "1899-12-31 12:00:00",
          "2024-06-01 12:00:00");

  private String fixture(String name) throws IOException {
    try (InputStream bytes = getClass().getResourceAsStream("/spark/" + name + ".parquet")) {
      return write(name + ".parquet", bytes.readAllBytes());
    }
  }

  private static List<String> row(String time) {
    String day = time.substring(0, 10);
    return List.of(
        day, time + "Z", time, "[{\"day\":\"%s\",\"instant\":\"%sZ\"}]".formatted(day, time));
  }

  private List<List<String>> rowsWithValues(String file) throws IOException {
    return values(file).stream().filter(row -> row.getFirst() != null).toList();
  }

  @ParameterizedTest
  @FieldSource("FILES")
  void valuesAreThoseThatSparkWasGivenAndStaySoInACopy(String name) throws IOException {
    List<List<String>> given = TIMES.stream().map(SparkFilesTest::row).toList();
    assertThat(rowsWithValues(fixture(name))).isEqualTo(given);
    for (String copy : List.of(path("copy.parquet"), path("copy.arrow"))) {
      run(fixture(name), Filter.of(), job -> job.to(Output.file(copy)));
      assertThat(rowsWithValues(copy)).isEqualTo(given);
      try (Source source = inputs().open(copy)) {
        assertThat(source.schema().getCustomMetadata())
            .containsOnlyKeys("org.apache.spark.version");
      }
    }
  }

  /** The least stored date is two days before the least true one. */
  @ParameterizedTest
  @FieldSource("FILES")
  void statisticsSkipNoRowThatIsKept(String name) throws IOException {
    String file = fixture(name);
    for (String time : TIMES) {
      for (String test : List.of("day = " + time.substring(0, 10), "instant = " + time + "Z")) {
        assertThat(filter(file, test).result().waterfall().finalCount()).as(test).isOne();
      }
    }
    for (String test : List.of("day < 0001-01-01", "instant < 0001-01-01 00:00:00Z")) {
      assertThat(
              filter(file, test, "local is null")
                  .result()
                  .waterfall()
                  .filters()
                  .getFirst()
                  .afterCount())
          .isZero();
    }
  }

  @Test
  void aFileOfSpark2IsRebasedWithoutAMarkAndItsCopyIsNot() throws Exception {
    String file = path("old.parquet");
    // The stored bounds lie ten days after the true ones.
    duckDb(
        """
        COPY (SELECT DATE '1582-10-14' AS day, TIMESTAMPTZ '1582-10-14 12:00:00+00' AS instant)
        TO '%s' (KV_METADATA {'org.apache.spark.version': '2.4.8'})"""
            .formatted(file));
    String copy = path("copy.parquet");
    Filter filter = Filter.where("day = 1582-10-04", "instant < 1582-10-05");
    run(file, filter, job -> job.to(Output.file(copy)));
    assertThat(values(copy)).containsExactly(List.of("1582-10-04", "1582-10-04 12:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Kolkata", "Europe/Paris", "+05:45"})
  void rebasingKeepsTheFieldsThatGregorianCalendarGives(String id) {
    ZoneId zone = ZoneId.of(id);
    Random random = new Random(1);
    long[] stored = random.longs(20_000, -70_000_000_000_000L, -2_209_000_000_000L).toArray();
    try (var instants = new TimeStampMilliTZVector("instant", allocator, "UTC");
        var days = new DateDayVector("day", allocator)) {
      for (int i = 0; i < stored.length; i++) {
        instants.setSafe(i, stored[i]);
        days.setSafe(i, (int) Math.floorDiv(stored[i], 86_400_000));
      }
      instants.setValueCount(stored.length);
      days.setValueCount(stored.length);
      new HybridCalendar(zone).rebase(instants);
      new HybridCalendar(zone).rebase(days);
      for (int i = 0; i < stored.length; i++) {
        assertThat(LocalDateTime.ofInstant(Instant.ofEpochMilli(instants.get(i)), zone))
            .isEqualTo(seen(stored[i], zone));
        assertThat(LocalDate.ofEpochDay(days.get(i)))
            .isEqualTo(seen(stored[i], ZoneOffset.UTC).toLocalDate());
      }
    }
  }

  private static LocalDateTime seen(long millis, ZoneId zone) {
    Calendar hybrid = new GregorianCalendar(TimeZone.getTimeZone(zone));
    hybrid.setTimeInMillis(millis);
    int year = hybrid.get(Calendar.YEAR);
    return LocalDateTime.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            hybrid.get(Calendar.MONTH) + 1,
            1,
            hybrid.get(Calendar.HOUR_OF_DAY),
            hybrid.get(Calendar.MINUTE),
            hybrid.get(Calendar.SECOND),
            hybrid.get(Calendar.MILLISECOND) * 1_000_000)
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1);
  }
}
