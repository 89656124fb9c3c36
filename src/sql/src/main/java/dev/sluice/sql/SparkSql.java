package dev.sluice.sql;

import dev.sluice.InvalidStepException;
import dev.sluice.Step;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Inputs;
import dev.sluice.internal.expression.OutputColumn;
import dev.sluice.sql.functions.Call;
import dev.sluice.sql.parse.Grammar;
import dev.sluice.sql.types.ArrowTypes;
import dev.sluice.sql.types.Session;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Spark SQL expressions on Arrow data, with the meaning that Spark 4 gives them in ANSI mode.
 *
 * <pre>{@code
 * Filter filter = Filter.of(SparkSql.step("total * 1.2 > budget OR vip"));
 * }</pre>
 */
public final class SparkSql {
  private SparkSql() {}

  /** A step that keeps the rows for which a condition is TRUE, in the session time zone UTC. */
  public static Step step(String condition) {
    return step(condition, ZoneId.of("UTC"));
  }

  /**
   * A step that keeps the rows for which a condition is TRUE. Like any step, it is checked when it
   * is bound to a schema.
   */
  public static Step step(String condition, ZoneId zone) {
    return projection(List.of(), zone).where(condition);
  }

  /** A select list: expressions, each with an optional alias, or {@code *}. */
  public static Projection projection(List<String> expressions, ZoneId zone) {
    return new Projection(expressions, zone);
  }

  /**
   * Parses an expression, for when there is no schema yet to check it against.
   *
   * @throws InvalidStepException if its syntax is wrong
   */
  public static void checkSyntax(String expression) {
    var _ = Grammar.expression(expression);
  }

  /**
   * Reads DDL, such as {@code a INT, b STRING} or {@code a: int, b: string}.
   *
   * @throws InvalidStepException if it is not valid
   */
  public static Schema schema(String ddl) {
    List<Field> fields =
        Grammar.schema(ddl).stream()
            .map(
                column -> {
                  Field field = ArrowTypes.fieldOf(column.name(), column.type());
                  return column.nullable() ? field : ArrowTypes.required(field);
                })
            .toList();
    if (fields.isEmpty()) {
      throw new InvalidStepException("the schema has no columns");
    }
    return new Schema(fields);
  }

  /**
   * The Spark type that a field is read as, such as {@code DECIMAL(10,2)}.
   *
   * @throws InvalidStepException if Spark has none
   */
  public static String typeName(Field field) {
    return ArrowTypes.requireKnown(ArrowTypes.nameOf(field), ArrowTypes.typeOf(field, null))
        .toString();
  }

  /**
   * Applies {@code try_cast} to a plain vector. The new vector has the target's name and Spark
   * type, is NULL where the cast fails, and is the caller's to close.
   *
   * @throws InvalidStepException if Spark has no such cast
   */
  public static FieldVector tryCast(
      FieldVector source, Field target, ZoneId zone, BufferAllocator allocator) {
    Expr input = new Expr.Input(ArrowTypes.typeOf(source.getField(), null), 0, List.of());
    Call call = new Call("CAST", List.of(input), -1, Session.start(zone), false);
    OutputColumn cast =
        ArrowTypes.output(
            ArrowTypes.nameOf(target), call.cast(input, ArrowTypes.typeOf(target, null), true));
    Inputs batch = new Inputs(List.of(0), List.of(source), null, true);
    return cast.evaluate(batch, source.getValueCount(), allocator);
  }
}
