package dev.sluice.bench.data;

import dev.sluice.bench.data.TableBuilder.Cells;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** What each table holds. */
final class Tables {
  static final ArrowType INT32 = MinorType.INT.getType();
  static final ArrowType INT64 = MinorType.BIGINT.getType();
  static final ArrowType DOUBLE = MinorType.FLOAT8.getType();
  static final ArrowType TEXT = MinorType.VARCHAR.getType();
  static final ArrowType DATE = MinorType.DATEDAY.getType();
  static final ArrowType TIMESTAMP = MinorType.TIMESTAMPMICRO.getType();
  static final ArrowType MONEY = new ArrowType.Decimal(15, 2, 128);

  private static final int FIRST_DAY = (int) LocalDate.parse("2024-01-01").toEpochDay();
  static final long DAY_MICROS = Duration.ofDays(1).toNanos() / 1000;
  private static final long YEAR_MICROS = 366 * DAY_MICROS;

  private static final List<String> FIRST_NAMES =
      words(
          "John Jane Maria Mark Joseph Anna David Emma Liam Olivia Noah Sophia Lucas Mia Ethan"
              + " Grace");
  private static final List<String> LAST_NAMES =
      words(
          "Smith Johnson Williams Brown Jones Garcia Miller Davis Lopez Wilson Anderson Thomas"
              + " Taylor Moore Jackson Martin Lee Perez White Harris");
  private static final List<String> NAMES =
      FIRST_NAMES.stream()
          .flatMap(first -> LAST_NAMES.stream().map(last -> first + " " + last))
          .toList();
  private static final List<String> STATUSES = words("active inactive pending");
  private static final List<String> REGIONS = words("North South East West");
  private static final List<String> SERVICES = words("billing search checkout mail login");
  private static final List<String> PROSE =
      words(
          "the of and a river gate water flows through narrow channel while miners wash gravel for"
              + " gold under heavy rain each morning zinc copper lazy haze settles over valley");

  private final double scale;
  private final BufferAllocator allocator;

  private enum Layout {
    PLAIN,
    VIEW,
    LARGE,
    DICTIONARY
  }

  Tables(double scale, BufferAllocator allocator) {
    this.scale = scale;
    this.allocator = allocator;
  }

  TableBuilder build(String name) {
    return switch (name) {
      case "customers" -> customers(Layout.PLAIN, 0);
      case "customers-view" -> customers(Layout.VIEW, 0);
      case "customers-large" -> customers(Layout.LARGE, 0);
      case "customers-dictionary" -> customers(Layout.DICTIONARY, 0);
      case "customers-nulls" -> customers(Layout.PLAIN, 0.5);
      case "lineitem" -> new TpchTables(scale, allocator).lineitem();
      case "tpch-orders" -> new TpchTables(scale, allocator).orders();
      case "part" -> new TpchTables(scale, allocator).part();
      case "customer" -> new TpchTables(scale, allocator).customer();
      case "supplier" -> new TpchTables(scale, allocator).supplier();
      case "readings" -> readings();
      case "log" -> log().column("service", TEXT, clusteredServices());
      case "log-runs" -> log().runs("service", clusteredServices());
      case "articles" -> articles(TEXT);
      case "articles-view" -> articles(ArrowType.Utf8View.INSTANCE);
      case "payments" ->
          rows(4_000_000)
              .column("id", INT64, (row, _) -> row + 1)
              .column("amount", new ArrowType.Decimal(38, 2, 128), (_, r) -> r.nextInt(100_000));
      case "wide" -> wide();
      case "orders" -> orders();
      case "visits" -> visits();
      case "visitors-1k" -> visitors(scaled(1_000), row -> row);
      case "visitors-100k" -> visitors(scaled(100_000), row -> row);
      case "visitors-10m" -> visitors(scaled(10_000_000), row -> row);
      case "accounts-200k" ->
          // One account from each ten, in scattered order: 7919 and 200,000 are coprime.
          new TableBuilder(200_000, allocator)
              .column("account", INT64, (row, r) -> row * 7919L % 200_000 * 10 + r.nextInt(10));
      case "mondays" ->
          new TableBuilder(53, allocator).column("due", DATE, (row, _) -> FIRST_DAY + row * 7);
      case "costs" ->
          new TableBuilder(10_000, allocator)
              .column("cost", MONEY, (row, r) -> row * 10 + r.nextInt(10));
      default -> GeneratedTable.named(name).build(scale, allocator);
    };
  }

  private TableBuilder customers(Layout layout, double nulls) {
    Cells age = (_, r) -> r.nextInt(1, 100);
    Cells score = (_, r) -> r.nextDouble(100);
    Cells account = (_, r) -> r.nextInt(2_000_000);
    TableBuilder table = rows(8_000_000).column("id", INT64, (row, _) -> row + 1);
    category(table, "name", NAMES, r -> r.nextInt(NAMES.size()), layout, nulls);
    table.column("age", INT32, age.withNulls(Math.max(nulls, 0.03)));
    category(table, "status", STATUSES, Tables::status, layout, nulls);
    category(table, "region", REGIONS, r -> r.nextInt(REGIONS.size()), layout, nulls);
    return table
        .column("score", DOUBLE, score.withNulls(Math.max(nulls, 0.05)))
        .column("account", INT64, account.withNulls(nulls));
  }

  private static int status(SplittableRandom random) {
    int percentile = random.nextInt(100);
    return percentile < 55 ? 0 : percentile < 85 ? 1 : 2;
  }

  private static void category(
      TableBuilder table,
      String name,
      List<String> values,
      ToIntFunction<SplittableRandom> choice,
      Layout layout,
      double nulls) {
    Cells index = (_, r) -> choice.applyAsInt(r);
    Cells text = (_, r) -> values.get(choice.applyAsInt(r));
    switch (layout) {
      case PLAIN -> table.column(name, TEXT, text.withNulls(nulls));
      case LARGE -> table.column(name, ArrowType.LargeUtf8.INSTANCE, text.withNulls(nulls));
      case VIEW -> table.column(name, ArrowType.Utf8View.INSTANCE, text.withNulls(nulls));
      case DICTIONARY -> table.dictionary(name, values, index.withNulls(nulls));
    }
  }

  private TableBuilder readings() {
    return rows(8_000_000)
        .column("level", MinorType.TINYINT.getType(), (_, r) -> r.nextInt(100))
        .column("sensor", MinorType.SMALLINT.getType(), (_, r) -> r.nextInt(10_000))
        .column("celsius", MinorType.FLOAT4.getType(), (_, r) -> r.nextDouble(-10, 40))
        .column("checked", MinorType.BIT.getType(), (_, r) -> r.nextInt(10) > 0)
        .column("cost", MONEY, (_, r) -> r.nextInt(100_000))
        .column("due", DATE, (_, r) -> FIRST_DAY + r.nextInt(366))
        .column("taken", TIMESTAMP, (_, r) -> FIRST_DAY * DAY_MICROS + r.nextLong(YEAR_MICROS));
  }

  private TableBuilder log() {
    long gap = YEAR_MICROS / scaled(8_000_000);
    return rows(8_000_000)
        .column(
            "logged", TIMESTAMP, (row, r) -> FIRST_DAY * DAY_MICROS + row * gap + r.nextLong(gap))
        .column("latency", DOUBLE, (_, r) -> r.nextExponential())
        .column("user", TEXT, (_, r) -> pick(NAMES, r));
  }

  /** Runs of about 500 rows. */
  private static Cells clusteredServices() {
    String[] current = {SERVICES.getFirst()};
    return (_, random) -> {
      if (random.nextInt(400) == 0) {
        current[0] = pick(SERVICES, random);
      }
      return current[0];
    };
  }

  /** Bodies of 100 to 1,000 bytes or so. */
  private TableBuilder articles(ArrowType text) {
    return rows(500_000)
        .column("id", INT64, (row, _) -> row)
        .column("rating", INT32, (_, r) -> r.nextInt(100))
        .column(
            "body",
            text,
            (_, random) -> {
              var body = new StringJoiner(" ");
              for (int length = random.nextInt(100, 1000); body.length() < length; ) {
                body.add(random.nextInt(2000) == 0 ? "zephyr" : pick(PROSE, random));
              }
              return body.toString();
            });
  }

  private TableBuilder wide() {
    TableBuilder table = rows(500_000);
    for (int i = 0; i < 100; i += 4) {
      Cells sometimesNull = (_, r) -> r.nextDouble();
      table
          .column("c" + i, INT32, (_, r) -> r.nextInt(100))
          .column("c" + (i + 1), INT64, (_, r) -> r.nextLong())
          .column("c" + (i + 2), DOUBLE, sometimesNull.withNulls(0.05))
          .column("c" + (i + 3), TEXT, (_, r) -> pick(LAST_NAMES, r));
    }
    return table;
  }

  private TableBuilder orders() {
    Cells buyer = (_, r) -> List.of(pick(NAMES, r), r.nextInt(1, 100));
    Cells parts = (_, r) -> r.longs(r.nextInt(9)).boxed().toList();
    Cells tags = (_, r) -> Stream.generate(() -> pick(PROSE, r)).limit(r.nextInt(4)).toList();
    return rows(2_000_000)
        .column("priority", INT32, (_, r) -> r.nextInt(100))
        .column(
            new Field(
                "buyer",
                FieldType.nullable(ArrowType.Struct.INSTANCE),
                List.of(Field.nullable("name", TEXT), Field.nullable("age", INT32))),
            buyer.withNulls(0.02))
        .column(listOf("parts", INT64), parts.withNulls(0.02))
        .column(listOf("tags", TEXT), tags);
  }

  /** Skewed, so that the sets of 1K, 100K and 10M visitors each keep about a tenth more. */
  private TableBuilder visits() {
    var random = new SplittableRandom(1);
    int[] visitor = new int[scaled(4_000_000)];
    for (int row = 0; row < visitor.length; row++) {
      int tenth = random.nextInt(10);
      visitor[row] =
          random.nextInt(scaled(tenth == 0 ? 1_000 : tenth == 1 ? 100_000 : 100_000_000));
    }
    return visitors(visitor.length, row -> visitor[row])
        .column("seconds", DOUBLE, (_, r) -> r.nextExponential());
  }

  /** Three kinds of key, each of which identifies a visitor. */
  private TableBuilder visitors(int rowCount, IntUnaryOperator visitor) {
    return new TableBuilder(rowCount, allocator)
        .column("device", INT64, (row, _) -> scramble(visitor.applyAsInt(row)))
        .column(
            "login",
            TEXT,
            (row, _) -> "user-" + Long.toUnsignedString(scramble(visitor.applyAsInt(row)), 36))
        .column("site", INT32, (row, _) -> visitor.applyAsInt(row) % 97)
        .column("member", INT64, (row, _) -> scramble(visitor.applyAsInt(row) / 97));
  }

  /** One to one, and spread over all 64 bits. */
  private static long scramble(int value) {
    return new SplittableRandom(value).nextLong();
  }

  private TableBuilder rows(int atFullScale) {
    return new TableBuilder(scaled(atFullScale), allocator);
  }

  private int scaled(int atFullScale) {
    return (int) Math.ceil(atFullScale * scale);
  }

  static Field listOf(String name, ArrowType item) {
    return new Field(
        name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(Field.nullable("item", item)));
  }

  static <T> T pick(List<T> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
