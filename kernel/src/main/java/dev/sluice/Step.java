package dev.sluice;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a {@link Filter}, with its own line in the {@link Waterfall}. A step is an immutable
 * value; it is checked when its filter meets a schema.
 */
public sealed interface Step extends Serializable
    permits KeyStep, Steps.Where, Steps.OnColumn, Steps.Planned, Steps.Lenient {

  /**
   * A condition of the form {@code column operator value}, such as {@code region in [North,
   * South]}.
   */
  static Step where(String condition) {
    return new Steps.Where(condition);
  }

  /**
   * A test of one column, whose operand is taken as it stands, with no quoting.
   *
   * @param column a name or, where no column has that name, an index counted from 0
   * @param value ignored by the null tests, and needed by the other operators
   */
  static Step column(String column, Op op, @Nullable String value) {
    return new Steps.OnColumn(column, op, value);
  }

  /** A null test of one column. */
  static Step column(String column, Op op) {
    return column(column, op, null);
  }

  /** Keeps the rows whose cell in a column is in a key set. */
  static KeyStep keys(String column, KeySet keys) {
    return keys(List.of(column), keys);
  }

  /** Keeps the rows whose cells in several columns are together a key of a key set. */
  static KeyStep keys(List<String> columns, KeySet keys) {
    return new KeyStep(
        columns.stream().map(Column::named).toList(), keys, false, OnMiss.DROP, null);
  }

  /** Keeps the rows for which a typed condition is TRUE. */
  static Step of(Condition condition) {
    return of(condition.toString(), condition);
  }

  /** As {@link #of(Condition)}, with the text that the waterfall shows. */
  static Step of(String expression, Condition condition) {
    return of(expression, schema -> condition);
  }

  /** A step in a syntax of the caller's, whose condition depends on the schema. */
  static Step of(String expression, Planner planner) {
    return new Steps.Planned(expression, planner);
  }

  /** The text that stands for this step in the waterfall and in errors. */
  String expression();

  /**
   * This step, skipped where it is invalid. It then keeps its place in the waterfall, with {@link
   * Waterfall.StepCount#error()} set. A bad column name and errors in the data are never skipped.
   */
  default Step lenient() {
    return this instanceof Steps.Lenient ? this : new Steps.Lenient(this);
  }

  /** This step as it was before {@link #lenient()}. */
  default Step strict() {
    return this instanceof Steps.Lenient lenient ? lenient.step() : this;
  }

  /** The planner that this step was made from, by which an engine can tell its syntax. */
  default Optional<Planner> planner() {
    return strict() instanceof Steps.Planned planned
        ? Optional.of(planned.plan())
        : Optional.empty();
  }

  /** Makes a step's condition once the schema is known. */
  @FunctionalInterface
  interface Planner extends Serializable {
    /**
     * Plans for a schema in which dictionary and run-end fields have the type of their values.
     *
     * @throws InvalidStepException if the step cannot run on it
     */
    Condition plan(Schema schema);
  }
}
