package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.InvalidStepException;
import dev.sluice.Selection;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Inputs;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.parse.Grammar;
import dev.sluice.sql.parse.Syntax;
import dev.sluice.sql.types.Session;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Holds Sluice against Spark: the same type, and in each row the same value or a failure. */
final class Oracle implements AutoCloseable {
  /**
   * What reads the clock, what Spark would make or match without bound, and documented differences.
   */
  private static final Pattern NOT_COMPARED =
      Pattern.compile(
          "(?is)current_|curdate|now|unix_timestamp\\W*\\)"
              + "|(repeat|space|pad)\\W.*(\\d{4}|\\de\\d|\\b([ilfdm]|l2|m3|sn)\\b)"
              + "|(round|floor|ceil(ing)?)\\s*\\(([^(),]++|\\([^()]*\\))*,\\W*0*[1-9]\\d{5}"
              + "|(_contains|_position|_key)\\W+null|try_to_timestamp\\W+([df]\\b|\\de\\d)"
              + "|try_to_(date|timestamp).*,\\W*y+\\W+$|like.*(%[^%]*){6}|`( +\\w+ *|\\w+ +)`");

  private final Spark spark = new Spark();
  private final Answers answers = new Answers();
  private final BufferAllocator allocator = new RootAllocator();
  private final VectorSchemaRoot table = spark.toArrow(allocator, 1);

  /** The same rows over and over, as only long tables meet vector loops and remembered results. */
  private final VectorSchemaRoot longTable =
      spark.toArrow(allocator, Integer.getInteger("sluice.test.copies", 45));

  /**
   * Whether Sluice takes a text as one expression that Spark can judge. A refusal must be clear.
   */
  boolean isComparable(String sql, ZoneId zone) {
    try {
      var _ = SparkSql.projection(List.of(sql), zone).bind(table.getSchema());
    } catch (InvalidStepException e) {
      assertThat(e.position()).isBetween(-1, sql.length());
      assertThat(e.reason()).isNotBlank().isNotEqualTo("null").doesNotContain("java.lang");
      return false;
    }
    Syntax.Named item = Grammar.expression(sql);
    return item.alias() == null
        && !(item.expression() instanceof Syntax.Star)
        && !NOT_COMPARED.matcher(sql).find()
        && !ordersIntegerBeyondBigint(bind(sql, zone));
  }

  /** Spark answers such an ordering without looking for NULL, a documented difference. */
  private static boolean ordersIntegerBeyondBigint(Expr expression) {
    List<Expr> operands = expression.arguments();
    return (Stream.of("<", "<=", ">", ">=").anyMatch(expression::is)
            && operands.stream().anyMatch(Oracle::isWidenedInteger)
            && operands.stream().anyMatch(Oracle::isBeyondBigint))
        || operands.stream().anyMatch(Oracle::ordersIntegerBeyondBigint);
  }

  private static boolean isWidenedInteger(Expr operand) {
    return operand.type().isIntegral()
        || (operand.is("CAST") && isWidenedInteger(operand.arguments().getFirst()));
  }

  private static boolean isBeyondBigint(Expr operand) {
    return operand instanceof Expr.Constant constant
        && constant.isPresent()
        && constant.type().is(Type.Kind.DECIMAL)
        && constant.value().decimal(0).toBigInteger().bitLength() >= Long.SIZE;
  }

  private Expr bind(String sql, ZoneId zone) {
    return new Binder(table.getSchema(), null, Session.start(zone))
        .select(sql)
        .getFirst()
        .expression();
  }

  /** Returns a line for each expression on which the two disagree. */
  List<String> differences(List<String> expressions, ZoneId zone) {
    spark.setZone(zone);
    List<String> found = new ArrayList<>();
    for (String sql : expressions) {
      String difference;
      try {
        difference = difference(sql, zone, answers.get(sql, zone, spark));
      } catch (RuntimeException e) {
        difference = e + " at " + e.getStackTrace()[0];
      }
      if (difference != null) {
        found.add(sql + "  =>  " + difference.replace('\n', ' '));
      }
    }
    return found;
  }

  /** As {@link #differences}, for those expressions that fail in no row, by whole queries. */
  List<String> differencesInQueries(List<String> expressions, ZoneId zone) {
    spark.setZone(zone);
    List<String> found = new ArrayList<>();
    Map<String, Spark.Answer> sound = new LinkedHashMap<>();
    for (String sql : expressions) {
      Spark.Answer answer = spark.evaluate(sql);
      if (answer.refusal() == null && !answer.cells().contains(Spark.FAILS)) {
        sound.put(sql, answer);
      }
    }
    for (List<String> group : sound.keySet().stream().gather(Gatherers.windowFixed(40)).toList()) {
      List<List<String>> columns = spark.query(group);
      for (int k = 0; k < group.size(); k++) {
        String sql = group.get(k);
        String difference =
            difference(sql, zone, new Spark.Answer(sound.get(sql).type(), columns.get(k), null));
        if (difference != null) {
          found.add(sql + "  =>  " + difference);
        }
      }
    }
    return found;
  }

  private String difference(String sql, ZoneId zone, Spark.Answer expected) {
    Expr bound;
    try {
      bound = bind(sql, zone);
    } catch (InvalidStepException e) {
      // Spark finds a bad constant pattern in the first row that reaches it, and Sluice at once.
      boolean sparkFails =
          expected.refusal() != null
              || (expected.cells().contains(Spark.FAILS)
                  && List.of(Spark.FAILS, "null").containsAll(expected.cells()));
      return sparkFails
          ? null
          : "refused (" + e.reason() + "), but Spark gives " + expected.type().sql();
    }
    if (expected.refusal() != null) {
      return "gives " + bound.type() + ", but Spark refuses: " + expected.refusal();
    }
    String type = expected.type().sql().replace(" NOT NULL", "").replace("TIME(6)", "TIME");
    if (!bound.type().toString().equals(type)) {
      return "gives " + bound.type() + ", but Spark " + type;
    }
    String difference = failures(bound, expected.cells());
    int[] sound =
        IntStream.range(0, Spark.ROWS)
            .filter(row -> !expected.cells().get(row).equals(Spark.FAILS))
            .toArray();
    difference = difference != null ? difference : values(sql, zone, sound, expected, bound);
    difference = difference != null ? difference : repeats(bound);
    return difference == null && type.equals("BOOLEAN")
        ? rows(sql, zone, expected.cells())
        : difference;
  }

  /** The public API reports only the first failure, so this looks at every row from within. */
  private String failures(Expr bound, List<String> cells) {
    Slots result = evaluate(new Program(bound).borrow(), inputs(table, bound), 0, Spark.ROWS);
    for (int row = 0; row < Spark.ROWS; row++) {
      if (result.failed(row) != cells.get(row).equals(Spark.FAILS)) {
        return describe(
            bound, row, result.failed(row) ? result.reason(row) : "a result", cells.get(row));
      }
    }
    return null;
  }

  /**
   * Each row of the long table must come out as it did in the short one, which Spark has judged.
   */
  private String repeats(Expr bound) {
    Program program = new Program(bound);
    Program.Run once = program.borrow();
    Slots expected = evaluate(once, inputs(table, bound), 0, Spark.ROWS);
    Program.Run run = program.borrow();
    Inputs inputs = inputs(longTable, bound);
    for (int start = 0; start < longTable.getRowCount(); start += program.stride()) {
      int count = Math.min(program.stride(), longTable.getRowCount() - start);
      Slots result = evaluate(run, inputs, start, count);
      for (int i = 0; i < count; i++) {
        int row = (start + i) % Spark.ROWS;
        boolean same =
            Order.equal(result, i, expected, row)
                && result.failed(i) == expected.failed(row)
                && (!result.failed(i) || result.reason(i).equals(expected.reason(row)))
                && (!result.has(i)
                    || !result.type.isFloating()
                    || Double.compare(result.doubles[i], expected.doubles[row]) == 0);
        if (!same) {
          return describe(bound, row, "something else in row " + (start + i), "the same in each");
        }
      }
    }
    program.giveBack(once);
    program.giveBack(run);
    return null;
  }

  private static Inputs inputs(VectorSchemaRoot rows, Expr bound) {
    List<Integer> columns = Expr.columnsOf(List.of(bound));
    return new Inputs(columns, columns.stream().map(rows::getVector).toList(), null, true);
  }

  private static Slots evaluate(Program.Run run, Inputs inputs, int start, int count) {
    run.rows().range(inputs, start, count);
    return run.evaluateUnpacked();
  }

  private String values(String sql, ZoneId zone, int[] sound, Spark.Answer expected, Expr bound) {
    BoundProjection projection = SparkSql.projection(List.of(sql), zone).bind(table.getSchema());
    try (Filtered input = Selection.fromIndices(sound, Spark.ROWS).gather(table, allocator);
        VectorSchemaRoot output = projection.evaluate(input.rows(), null, allocator)) {
      List<String> cells = Spark.cells(output.getVector(0), expected.type());
      for (int i = 0; i < sound.length; i++) {
        if (!cells.get(i).equals(expected.cells().get(sound[i]))) {
          return describe(bound, sound[i], cells.get(i), expected.cells().get(sound[i]));
        }
      }
    }
    return null;
  }

  /** As a step, a condition goes another way: through the kernel's own tests where it can. */
  private String rows(String sql, ZoneId zone, List<String> cells) {
    var filter = Filter.of(SparkSql.step(sql, zone)).bind(table.getSchema());
    String difference = rows(filter, table, 1, cells);
    difference = difference != null ? difference : rows(filter, longTable, 1, cells);
    difference = difference != null ? difference : rows(filter, longTable, 13, cells);
    long failing = -1;
    try {
      filter.select(table);
    } catch (DataException e) {
      failing = e.rowIndex();
    }
    return failing == cells.indexOf(Spark.FAILS)
        ? difference
        : "the step fails first in row " + failing;
  }

  /** Tests one in so many of the rows that do not fail. */
  private static String rows(
      BoundFilter filter, VectorSchemaRoot rows, int every, List<String> cells) {
    int[] sound =
        IntStream.range(0, rows.getRowCount())
            .filter(row -> row % every == 0 && !cells.get(row % Spark.ROWS).equals(Spark.FAILS))
            .toArray();
    Selection kept = filter.select(rows, Selection.fromIndices(sound, rows.getRowCount()));
    int nulls = 0;
    for (int row : sound) {
      String cell = cells.get(row % Spark.ROWS);
      nulls += cell.equals("null") ? 1 : 0;
      if (kept.contains(row) != cell.equals("true")) {
        return "the step " + filter.conditions() + " is wrong in row " + row;
      }
    }
    return kept.waterfall().filters().getFirst().nullCount() == nulls
        ? null
        : "the step " + filter.conditions() + " miscounts its NULLs";
  }

  private String describe(Expr bound, int row, String actual, String expected) {
    List<String> inputs =
        Expr.columnsOf(List.of(bound)).stream()
            .map(table::getVector)
            .map(vector -> vector.getName() + "=" + DisplayText.of(vector, null).get(row))
            .toList();
    return inputs + " gives " + actual + ", but Spark " + expected;
  }

  @Override
  public void close() {
    answers.save();
    spark.stop();
    table.close();
    longTable.close();
    allocator.close();
  }
}
