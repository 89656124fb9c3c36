package dev.sluice.bench.suite;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.suite.Case.Work;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The suite. A line here is all that a new case needs. */
public final class Cases {
  /** The case that times little but the command's start. */
  public static final String COMMAND_START = "command-start";

  private static final List<Term> FOUR_STEPS =
      where("age > 18", "status = active", "region in [North, South, East]", "name contains Smith");

  private static final List<Term> ACCOUNT_KEYS = keys("accounts-200k", "account");

  private Cases() {}

  /** Every case but the generated ones, in the order of the report. */
  public static List<Case> all() {
    return Stream.of(
            TpchScans.all(),
            eight(),
            layouts(),
            typesAndOrders(),
            sets(),
            interchange(),
            eightAgain("select-", Group.SELECT, Work.COUNT),
            eightAgain("stream-", Group.STREAM, Work.STREAM),
            sql(),
            sqlBesideWhere(),
            sweep(),
            commands(),
            fanOut())
        .flatMap(cases -> cases)
        .toList();
  }

  private static Stream<Case> eight() {
    return Stream.of(
        new Case("four-steps", Group.EIGHT, "customers", FOUR_STEPS),
        new Case("score-99", Group.EIGHT, "customers", where("score > 99")),
        new Case("score-50", Group.EIGHT, "customers", where("score > 50")),
        new Case("score-5", Group.EIGHT, "customers", where("score > 5")),
        new Case("pending", Group.EIGHT, "customers", where("status = pending")),
        new Case("keys", Group.EIGHT, "customers", ACCOUNT_KEYS),
        new Case("contains", Group.EIGHT, "lineitem", where("l_comment contains special")),
        new Case(
            "q6",
            Group.EIGHT,
            "lineitem",
            where(
                "l_shipdate >= 1994-01-01",
                "l_shipdate < 1995-01-01",
                "l_discount >= 0.05",
                "l_discount <= 0.07",
                "l_quantity < 24")));
  }

  private static Stream<Case> layouts() {
    return Stream.of(
        shape("view-four-steps", "customers-view", FOUR_STEPS),
        shape("view-score-50", "customers-view", where("score > 50")),
        shape("view-pending", "customers-view", where("status = pending")),
        shape("large-pending", "customers-large", where("status = pending")),
        shape("dictionary-four-steps", "customers-dictionary", FOUR_STEPS),
        shape("dictionary-score-50", "customers-dictionary", where("score > 50")),
        shape("dictionary-pending", "customers-dictionary", where("status = pending")),
        shape("run-end", "log-runs", where("service = billing")),
        shape("long-contains", "articles", where("body contains zephyr")),
        shape("long-gather", "articles", where("rating > 50")),
        shape("long-view-gather", "articles-view", where("rating > 50")),
        shape("wide-5", "wide", where("c0 < 5")),
        shape("wide-50", "wide", where("c0 < 50")),
        shape("nested-5", "orders", where("priority < 5")),
        shape("nested-50", "orders", where("priority < 50")));
  }

  private static Stream<Case> typesAndOrders() {
    return Stream.of(
        shape("int8", "readings", where("level < 10")),
        shape("int16", "readings", where("sensor >= 5000")),
        shape("float32", "readings", where("celsius > 35")),
        shape("decimal", "readings", where("cost > 750.25")),
        shape("wide-decimal", "payments", where("amount > 750.25")),
        shape("text-order", "customers", where("name >= Ma")),
        shape("timestamp", "readings", where("taken >= 2024-11-01T06:30:00")),
        shape(
            "sorted",
            "log",
            where("logged >= 2024-03-01T12:00:00", "logged < 2024-06-01T12:00:00")),
        shape("clustered", "log", where("service = billing")),
        shape("nulls-score", "customers-nulls", where("score > 50")),
        shape("nulls-pending", "customers-nulls", where("status = pending")));
  }

  private static Stream<Case> sets() {
    String thousand =
        IntStream.range(0, 1000).mapToObj(i -> String.valueOf(i * 1999)).collect(joining(", "));
    return Stream.of(
        shape("in-3", "customers", where("age in [21, 42, 63]")),
        shape("in-3-text", "lineitem", where("l_shipmode in [AIR, MAIL, SHIP]")),
        shape("in-1000", "customers", where("account in [" + thousand + "]")),
        shape("keys-int64-1k", "visits", keys("visitors-1k", "device")),
        shape("keys-int64-100k", "visits", keys("visitors-100k", "device")),
        shape("keys-int64-10m", "visits", keys("visitors-10m", "device")),
        shape("keys-text-1k", "visits", keys("visitors-1k", "login")),
        shape("keys-text-100k", "visits", keys("visitors-100k", "login")),
        shape("keys-text-10m", "visits", keys("visitors-10m", "login")),
        shape("keys-pair-1k", "visits", keys("visitors-1k", "site", "member")),
        shape("keys-pair-100k", "visits", keys("visitors-100k", "site", "member")),
        shape("keys-pair-10m", "visits", keys("visitors-10m", "site", "member")),
        shape("keys-date", "readings", keys("mondays", "due")),
        shape("keys-decimal", "readings", keys("costs", "cost")),
        shape(
            "keys-exclude",
            "visits",
            List.of(new Term.Keys(List.of("device"), "visitors-100k", true))));
  }

  private static Stream<Case> interchange() {
    return Stream.of(
        shape(
            "column-step",
            "readings",
            List.of(new Term.ColumnStep(Term.Where.parse("celsius > 35")))),
        shape(
            "starting-selection",
            "readings",
            List.of(new Term.Start("checked"), Term.Where.parse("level < 10"))),
        new Case("c-data", Group.SHAPES, "customers", where("score > 99"), Work.C_DATA, null));
  }

  private static Stream<Case> eightAgain(String prefix, Group group, Work work) {
    return eight()
        .map(c -> new Case(prefix + c.name(), group, c.table(), c.terms(), work, c.name()));
  }

  private static Stream<Case> sql() {
    return Stream.of(
        sql("revenue", "lineitem", new Term.Sql("l_extendedprice * (1 - l_discount) > 50000")),
        sql(
            "late",
            "lineitem",
            new Term.Sql("l_commitdate < l_receiptdate AND l_shipdate < l_commitdate")),
        sql(
            "like",
            "lineitem",
            new Term.Sql(
                "l_comment LIKE '%special%requests%'",
                "l_comment LIKE '%special%requests%'", "l_comment ~ 'special.*requests'")),
        sql(
            "rlike",
            "lineitem",
            new Term.Sql(
                "l_comment RLIKE 'fur[a-z]+ly (bold|even)'",
                "regexp_matches(l_comment, 'fur[a-z]+ly (bold|even)')",
                "l_comment ~ 'fur[a-z]+ly (bold|even)'")),
        sql(
            "datediff",
            "lineitem",
            new Term.Sql(
                "datediff(l_receiptdate, l_shipdate) > 28",
                "l_receiptdate - l_shipdate > 28",
                "l_receiptdate::int - l_shipdate::int > 28")),
        sql("upper", "customers", new Term.Sql("upper(status) = 'PENDING'")),
        sql("substring", "customers", new Term.Sql("substring(name, 1, 2) IN ('Jo', 'Ma')")),
        sql(
            "case",
            "customers",
            new Term.Sql("CASE WHEN age < 18 THEN score > 90 ELSE score > 99 END")),
        sql("coalesce", "customers", new Term.Sql("coalesce(score, 0) < 1 OR region = 'West'")),
        sql("modulo", "customers", new Term.Sql("account % 100 = 7 AND length(name) > 10")));
  }

  private static Stream<Case> sqlBesideWhere() {
    return Stream.of(
        sqlFor(
            "four-steps",
            "customers",
            "age > 18",
            "status = 'active'",
            "region = 'North' OR region = 'South' OR region = 'East'",
            "name LIKE '%Smith%'"),
        sqlFor("score-99", "customers", "score > 99"),
        sqlFor("pending", "customers", "status = 'pending'"),
        sqlFor("contains", "lineitem", "l_comment LIKE '%special%'"),
        sqlFor(
            "q6",
            "lineitem",
            "year(l_shipdate) = 1994 AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"));
  }

  /** Accounts are uniform below two million, so a bound on them sets the share that is kept. */
  private static Stream<Case> sweep() {
    return Stream.of(
            "0.01", "0.1", "1", "3", "6", "12", "25", "50", "75", "90", "99", "99.9", "100")
        .map(
            percent -> {
              long bound = new BigDecimal(percent).multiply(BigDecimal.valueOf(20_000)).longValue();
              return new Case(
                  "sweep-" + percent, Group.SWEEP, "customers", where("account < " + bound));
            });
  }

  private static Stream<Case> commands() {
    return Stream.concat(
        Stream.of("csv", "arrow", "parquet", "jsonl")
            .map(
                format ->
                    new Case(
                        "command-" + format, Group.COMMAND, "customers." + format, FOUR_STEPS)),
        Stream.of(new Case(COMMAND_START, Group.COMMAND, "customers.csv", FOUR_STEPS)));
  }

  /** Each term is the condition of one table. Between them, the tables get every row once. */
  private static Stream<Case> fanOut() {
    List<Term> tables =
        Stream.of("North", "South", "East", "West")
            .flatMap(
                region ->
                    Stream.of("=", "<>")
                        .map(op -> "region = '%s' AND status %s 'active'".formatted(region, op)))
            .<Term>map(Term.Sql::new)
            .toList();
    return Stream.of(new Case("fan-out-8", Group.FAN_OUT, "customers", tables));
  }

  private static Case shape(String name, String table, List<Term> terms) {
    return new Case(name, Group.SHAPES, table, terms);
  }

  private static Case sql(String name, String table, Term.Sql expression) {
    return new Case("sql-" + name, Group.SQL, table, List.of(expression));
  }

  private static Case sqlFor(String baseline, String table, String... steps) {
    List<Term> terms = Stream.of(steps).<Term>map(Term.Sql::new).toList();
    return new Case("as-sql-" + baseline, Group.SQL_WHERE, table, terms, Work.GATHER, baseline);
  }

  private static List<Term> where(String... steps) {
    return Stream.of(steps).<Term>map(Term.Where::parse).toList();
  }

  private static List<Term> keys(String table, String... columns) {
    return List.of(new Term.Keys(List.of(columns), table, false));
  }
}
