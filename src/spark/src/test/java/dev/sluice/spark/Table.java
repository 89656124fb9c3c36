package dev.sluice.spark;

import dev.sluice.Filter;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.sparkpeer.ArrowSource;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Seeded rows with the edges of each type, for Spark in several forms and for the kernel. */
final class Table implements AutoCloseable {
  static final int ROWS = 3000;
  static final StructType SCHEMA =
      StructType.fromDDL(
          """
          id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, n INT, big BIGINT, f FLOAT, d DOUBLE,
          price DECIMAL(7,2), total DECIMAL(15,3), wide DECIMAL(30,5), s STRING, note STRING,
          digits STRING, bytes BINARY, day DATE, at TIMESTAMP, clock TIMESTAMP_NTZ,
          wait INTERVAL DAY TO SECOND, term INTERVAL YEAR TO MONTH, tags ARRAY<STRING>,
          place STRUCT<city: STRING, zip: INT>, extra MAP<STRING, INT>""");

  /** What the embedded engine makes of a filter. */
  record Expected(List<Integer> ids, Waterfall waterfall) {}

  private final Random random = new Random(8);
  private final SparkSession spark;
  private final List<Row> rows = IntStream.range(0, ROWS).mapToObj(this::row).toList();
  private final List<VectorSchemaRoot> batches = new ArrayList<>();

  Table(SparkSession spark) {
    this.spark = spark;
    var toCatalyst = CatalystTypeConverters.createToCatalystConverter(SCHEMA);
    for (int first = 0; first < ROWS; first += 1000) {
      ArrowWriter writer = ArrowWriter.create(SCHEMA, "UTC", true, false);
      rows.subList(first, first + 1000)
          .forEach(row -> writer.write((InternalRow) toCatalyst.apply(row)));
      writer.finish();
      batches.add(writer.root());
    }
  }

  private Row row(int id) {
    return RowFactory.create(
        id,
        any(true, false),
        any((byte) -128, (byte) 0, (byte) 7, (byte) 127),
        any((short) -3, (short) 300, Short.MAX_VALUE),
        any(0, 1, 2, random.nextInt(100), random.nextInt(100), -5),
        any(Long.MIN_VALUE, 7L, (1L << 53) + 1, 1L << 53, Long.MAX_VALUE),
        any(0.1f, -0.0f, 0f, Float.NaN, Float.POSITIVE_INFINITY, 16_777_216f, -2.5f),
        any(0.1, -0.0, 0.0, Double.NaN, Double.NEGATIVE_INFINITY, random.nextDouble(), 1e300),
        any(decimal("19.99"), decimal("-0.01"), decimal("99999.99"), decimal("7.00")),
        any(decimal("-123456789012.345"), decimal("0.000"), decimal("1.500")),
        any(decimal("1234567890123456789012345.67891"), decimal("-1.00000")),
        any("active", "Active", "", "closed", "é", "😀", "\uFFFD", "pending review"),
        any("note " + random.nextInt(), "x".repeat(random.nextInt(300)), "{\"a\": 1}"),
        any("7", "007", "10", "9", "-3.5"),
        any(new byte[] {1}, new byte[] {-1, 0}, new byte[0]),
        any(LocalDate.of(2024, 2, 29), LocalDate.of(1969, 12, 31), LocalDate.of(2024, 3, 31)),
        any(
            Instant.parse("2024-03-31T00:00:00Z"),
            Instant.parse("2024-03-31T23:30:00.000001Z"),
            Instant.parse("1969-12-31T23:59:59Z")),
        any(LocalDateTime.of(2024, 3, 31, 2, 30), LocalDateTime.of(2000, 1, 1, 0, 0)),
        any(Duration.ofSeconds(90), Duration.ofDays(-2)),
        any(Period.ofMonths(14), Period.ofMonths(-1)),
        any(seq(), seq("a", null), seq("b", "c", "d")),
        any(RowFactory.create("Oslo", 150), RowFactory.create(null, 7)),
        any(CollectionConverters.asScala(Map.of("k", 1)), CollectionConverters.asScala(Map.of())));
  }

  private static Object seq(String... items) {
    return CollectionConverters.asScala(Arrays.asList(items)).toList();
  }

  private static BigDecimal decimal(String text) {
    return new BigDecimal(text);
  }

  private Object any(Object... values) {
    return random.nextInt(10) == 0 ? null : values[random.nextInt(values.length)];
  }

  /** Rows that never were a batch. */
  Dataset<Row> asRows() {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark.createDataFrame(context.parallelize(rows, 3), SCHEMA);
  }

  Dataset<Row> asArrow() {
    return ArrowSource.read(spark, List.of(batches.subList(0, 2), batches.subList(2, 3)));
  }

  Dataset<Row> asParquet(Path folder, boolean dictionaries) {
    asRows().write().option("parquet.enable.dictionary", dictionaries).parquet(folder.toString());
    return spark.read().schema(SCHEMA).parquet(folder.toString());
  }

  VectorSchemaRoot firstBatch() {
    return batches.getFirst();
  }

  Expected embedded(Filter filter) {
    List<Integer> ids = new ArrayList<>();
    Waterfall sum = filter.bind(firstBatch().getSchema()).emptyWaterfall();
    for (VectorSchemaRoot batch : batches) {
      Selection kept = filter.select(batch);
      int first = (int) sum.initialCount();
      IntStream.of(kept.toIndices()).forEach(row -> ids.add(first + row));
      sum = sum.plus(kept.waterfall());
    }
    return new Expected(ids, sum);
  }

  @Override
  public void close() {
    batches.forEach(VectorSchemaRoot::close);
  }
}
