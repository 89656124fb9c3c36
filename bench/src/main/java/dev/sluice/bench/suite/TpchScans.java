package dev.sluice.bench.suite;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The scans of the TPC-H queries, with their validation parameters. A scan tests its table's own
 * predicates, and gathers the columns that the query goes on to use. Queries 11 and 18 have no
 * predicate on a table larger than {@code nation}.
 */
final class TpchScans {
  private static final Map<Character, String> TABLES =
      Map.of('l', "lineitem", 'o', "tpch-orders", 'p', "part", 'c', "customer", 's', "supplier");

  private static final Term LATE =
      new Term.Sql("l_commitdate < l_receiptdate").withArrow("less(l_commitdate, l_receiptdate)");

  private static final String COUNTRY_CODES = "'13', '31', '23', '29', '30', '18', '17'";
  private static final Term IN_COUNTRIES =
      new Term.Sql("substring(c_phone, 1, 2) IN (" + COUNTRY_CODES + ")")
          .withArrow("is_in(utf8_slice_codeunits(c_phone, 0, 2), array([" + COUNTRY_CODES + "]))");

  /** A piece of a scan's SQL, and the same test for the other engines. */
  private record Predicate(String sql, List<Term> parts) {}

  private TpchScans() {}

  static Stream<Case> all() {
    return Stream.concat(firstHalf(), secondHalf());
  }

  private static Stream<Case> firstHalf() {
    return Stream.of(
        scan(
            "q1",
            "l_returnflag l_linestatus l_quantity l_extendedprice l_discount l_tax",
            where(
                "l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAYS", "l_shipdate <= 1998-09-02")),
        scan(
            "q2",
            "p_partkey p_mfgr",
            where("p_size = 15"),
            like(
                "p_type LIKE '%BRASS'",
                "ends_with(p_type, 'BRASS')", "ends_with(p_type, 'BRASS')")),
        scan("q3", "c_custkey", where("c_mktsegment = 'BUILDING'")),
        scan(
            "q3",
            "o_orderkey o_custkey o_orderdate o_shippriority",
            where("o_orderdate < DATE '1995-03-15'", "o_orderdate < 1995-03-15")),
        scan(
            "q3",
            "l_orderkey l_extendedprice l_discount",
            where("l_shipdate > DATE '1995-03-15'", "l_shipdate > 1995-03-15")),
        scan(
            "q4",
            "o_orderkey o_orderpriority",
            period("o_orderdate", "1993-07-01", "3 MONTHS", "1993-10-01")),
        scan("q4", "l_orderkey", sql(LATE)),
        scan(
            "q5",
            "o_orderkey o_custkey",
            period("o_orderdate", "1994-01-01", "1 YEAR", "1995-01-01")),
        scan(
            "q6",
            "l_extendedprice l_discount",
            period("l_shipdate", "1994-01-01", "1 YEAR", "1995-01-01"),
            where(
                "l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01",
                "l_discount >= 0.05",
                "l_discount <= 0.07"),
            where("l_quantity < 24")),
        scan(
            "q7",
            "l_orderkey l_suppkey l_shipdate l_extendedprice l_discount",
            twoYears("l_shipdate")),
        scan("q8", "o_orderkey o_custkey o_orderdate", twoYears("o_orderdate")),
        scan("q8", "p_partkey", where("p_type = 'ECONOMY ANODIZED STEEL'")),
        scan("q9", "p_partkey", where("p_name LIKE '%green%'", "p_name contains green")),
        scan(
            "q10",
            "o_orderkey o_custkey",
            period("o_orderdate", "1993-10-01", "3 MONTHS", "1994-01-01")),
        scan("q10", "l_orderkey l_extendedprice l_discount", where("l_returnflag = 'R'")));
  }

  private static Stream<Case> secondHalf() {
    return Stream.of(
        scan(
            "q12",
            "l_orderkey l_shipmode",
            where("l_shipmode IN ('MAIL', 'SHIP')", "l_shipmode in [MAIL, SHIP]"),
            sql(LATE),
            sql(
                new Term.Sql("l_shipdate < l_commitdate")
                    .withArrow("less(l_shipdate, l_commitdate)")),
            period("l_receiptdate", "1994-01-01", "1 YEAR", "1995-01-01")),
        scan(
            "q13",
            "o_orderkey o_custkey",
            like(
                "o_comment NOT LIKE '%special%requests%'",
                "o_comment !~ 'special.*requests'",
                "invert(match_substring_regex(o_comment, 'special.*requests'))")),
        scan(
            "q14",
            "l_partkey l_extendedprice l_discount",
            period("l_shipdate", "1995-09-01", "1 MONTH", "1995-10-01")),
        scan(
            "q15",
            "l_suppkey l_extendedprice l_discount",
            period("l_shipdate", "1996-01-01", "3 MONTHS", "1996-04-01")),
        scan(
            "q16",
            "p_partkey p_brand p_type p_size",
            where("p_brand <> 'Brand#45'", "p_brand != Brand#45"),
            like(
                "p_type NOT LIKE 'MEDIUM POLISHED%'",
                "NOT starts_with(p_type, 'MEDIUM POLISHED')",
                "invert(starts_with(p_type, 'MEDIUM POLISHED'))"),
            where(
                "p_size IN (49, 14, 23, 45, 19, 3, 36, 9)",
                "p_size in [49, 14, 23, 45, 19, 3, 36, 9]")),
        scan(
            "q16",
            "s_suppkey",
            like(
                "s_comment LIKE '%Customer%Complaints%'",
                "s_comment ~ 'Customer.*Complaints'",
                "match_substring_regex(s_comment, 'Customer.*Complaints')")),
        scan("q17", "p_partkey", where("p_brand = 'Brand#23'"), where("p_container = 'MED BOX'")),
        // A planner takes from query 19's three alternatives what each table can test alone.
        scan(
            "q19",
            "l_partkey l_quantity l_extendedprice l_discount",
            where("l_shipmode IN ('AIR', 'AIR REG')", "l_shipmode in [AIR, AIR REG]"),
            where("l_shipinstruct = 'DELIVER IN PERSON'"),
            where(
                "(l_quantity BETWEEN 1 AND 11 OR l_quantity BETWEEN 10 AND 20 OR l_quantity BETWEEN 20 AND 30)",
                "l_quantity >= 1",
                "l_quantity <= 30")),
        scan("q19", "p_partkey p_brand p_container p_size", sql(brandsOfQuery19())),
        scan(
            "q20",
            "p_partkey",
            like(
                "p_name LIKE 'forest%'",
                "starts_with(p_name, 'forest')", "starts_with(p_name, 'forest')")),
        scan(
            "q20",
            "l_partkey l_suppkey l_quantity",
            period("l_shipdate", "1994-01-01", "1 YEAR", "1995-01-01")),
        scan(
            "q21",
            "l_orderkey l_suppkey",
            new Predicate("l_receiptdate > l_commitdate", List.of(LATE))),
        scan("q21", "o_orderkey", where("o_orderstatus = 'F'")),
        scan("q22", "c_custkey c_phone c_acctbal", sql(IN_COUNTRIES)),
        scan("q22-average", "c_acctbal", where("c_acctbal > 0.00"), sql(IN_COUNTRIES)));
  }

  private static Term brandsOfQuery19() {
    List<List<String>> brands =
        List.of(
            List.of("Brand#12", "'SM CASE', 'SM BOX', 'SM PACK', 'SM PKG'", "5"),
            List.of("Brand#23", "'MED BAG', 'MED BOX', 'MED PKG', 'MED PACK'", "10"),
            List.of("Brand#34", "'LG CASE', 'LG BOX', 'LG PACK', 'LG PKG'", "15"));
    String sql =
        brands.stream()
            .map(
                b ->
                    "(p_brand = '%s' AND p_container IN (%s) AND p_size BETWEEN 1 AND %s)"
                        .formatted(b.toArray()))
            .collect(joining(" OR "));
    String arrow =
        brands.stream()
            .map(
                b ->
                    ("and_(and_(equal(p_brand, '%s'), is_in(p_container, array([%s]))),"
                            + " and_(greater_equal(p_size, 1), less_equal(p_size, %s)))")
                        .formatted(b.toArray()))
            .reduce((a, b) -> "or_(" + a + ", " + b + ")")
            .orElseThrow();
    return new Term.Sql(sql).withArrow(arrow);
  }

  /** The columns' prefix tells the table. */
  private static Case scan(String query, String columns, Predicate... predicates) {
    String table = TABLES.getOrDefault(columns.charAt(0), "");
    var step =
        new Term.Conjunction(
            Stream.of(predicates).map(Predicate::sql).collect(joining(" AND ")),
            Stream.of(predicates).flatMap(p -> p.parts().stream()).toList());
    String name = "tpch-" + query + "-" + table.replace("tpch-", "");
    return new Case(
        name,
        Group.TPCH,
        table,
        List.of(step),
        Case.Work.GATHER,
        null,
        List.of(columns.split(" ")),
        null);
  }

  private static Predicate period(String column, String start, String length, String end) {
    return where(
        "%1$s >= DATE '%2$s' AND %1$s < DATE '%2$s' + INTERVAL %3$s"
            .formatted(column, start, length),
        column + " >= " + start,
        column + " < " + end);
  }

  private static Predicate twoYears(String column) {
    return where(
        column + " BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'",
        column + " >= 1995-01-01",
        column + " <= 1996-12-31");
  }

  /** SQL, and the where steps that say the same. With none, the SQL is itself such a step. */
  private static Predicate where(String sql, String... steps) {
    Stream<String> parts = steps.length == 0 ? Stream.of(sql) : Stream.of(steps);
    return new Predicate(sql, parts.<Term>map(Term.Where::parse).toList());
  }

  private static Predicate like(String sql, String polars, String arrow) {
    return sql(new Term.Sql(sql, sql, polars).withArrow(arrow));
  }

  private static Predicate sql(Term term) {
    return new Predicate(term.text(), List.of(term));
  }
}
