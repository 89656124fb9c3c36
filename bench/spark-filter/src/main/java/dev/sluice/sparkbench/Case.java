package dev.sluice.sparkbench;

import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Step;
import dev.sluice.sql.SparkSql;
import java.util.List;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Steps in Spark SQL, and the columns that are wanted of the rows that pass them. */
record Case(String name, List<String> steps, List<String> output) {
  private static final int KEYS = 200_000;
  private static final String IN_KEYS = "customer IN (SELECT int(id * 5) FROM range(" + KEYS + "))";
  private static final List<String> NARROW = List.of("id", "score");
  private static final List<String> NUMBERS =
      List.of("age > 50", "score < 0.3", "day >= DATE '2024-07-01'");

  static final List<Case> ALL =
      List.of(
          new Case("numbers", NUMBERS, NARROW),
          new Case(
              "text",
              List.of("status != 'closed'", "region IN ('North', 'East')", "email LIKE '%777%'"),
              NARROW),
          new Case("keys", List.of(IN_KEYS, "age > 70"), NARROW),
          new Case(
              "sql",
              List.of("upper(status) = 'PENDING'", "amount * 1.2 > 900", "email RLIKE '^u12.*7@'"),
              NARROW),
          new Case("all-columns", NUMBERS, List.of("*")),
          new Case("keeps-most", List.of("age > 1"), NARROW));

  /** Like Spark, Sluice builds its key set within the timing. */
  Filter filter() {
    return Filter.of(
        steps.stream().map(sql -> sql.equals(IN_KEYS) ? keys() : SparkSql.step(sql)).toList());
  }

  private static Step keys() {
    int[] keys = IntStream.range(0, KEYS).map(i -> i * 5).toArray();
    return Step.keys("customer", KeySet.of(RoaringBitmap.bitmapOf(keys)));
  }
}
