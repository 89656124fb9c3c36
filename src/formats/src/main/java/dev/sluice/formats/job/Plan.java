package dev.sluice.formats.job;

import dev.sluice.BoundFilter;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.KeyStep;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A job checked against its source's schema as that stands now. */
final class Plan {
  private static final String FAILED_STEP = "_failed_step";

  private final Source source;
  private final Wishes wishes;
  private final BlankColumns blanks;
  private final BoundFilter filter;
  private final List<Integer> columns = new ArrayList<>();
  private final Schema schema;
  private final boolean takesWholeRows;
  private final boolean checksOutput;
  private final boolean guess;
  private final boolean mayClear;

  Plan(Source source, Filter unbound, Wishes wishes) {
    this.source = source;
    this.wishes = wishes;
    blanks = new BlankColumns(source, unbound);
    filter = unbound.bind(blanks.schema(), source.dictionaries());
    selectColumns();
    List<Field> fields = new ArrayList<>();
    boolean inOrder = columns.size() == source.schema().getFields().size();
    boolean outputIsGuess = false;
    for (int column : columns) {
      inOrder &= column == fields.size();
      outputIsGuess |=
          source.isTypeGuessed(column) && (wishes.takesValues() || !source.keepsText(column));
      fields.add(source.schema().getFields().get(column));
    }
    schema = new Schema(fields, source.schema().getCustomMetadata());
    takesWholeRows = inOrder;
    checksOutput = wishes.takesRows() && (outputIsGuess || source.mayGainColumns());
    boolean testIsGuess = false;
    for (int column : filter.columns()) {
      testIsGuess |= source.isTypeGuessed(column);
    }
    guess = testIsGuess || checksOutput || source.mayGainColumns();
    boolean clears = false;
    for (Step step : unbound.steps()) {
      clears |= step.strict() instanceof KeyStep keys && keys.onMiss() == OnMiss.CLEAR;
    }
    mayClear = clears;
  }

  private void selectColumns() {
    if (wishes.columns().isEmpty()) {
      while (columns.size() < source.schema().getFields().size()) {
        columns.add(columns.size());
      }
      return;
    }
    ColumnNames names = new ColumnNames(source.schema());
    BitSet chosen = new BitSet();
    for (String name : wishes.columns()) {
      try {
        columns.add(names.indexOf(name, -1));
      } catch (InvalidStepException e) {
        throw new InvalidOptionException("--select: " + e.reason());
      }
      if (chosen.get(columns.getLast())) {
        throw new InvalidOptionException(
            "--select names column " + Spelling.quote(name) + " twice");
      }
      chosen.set(columns.getLast());
    }
  }

  /**
   * Whether something is invalid that might not be under the source's true schema. A mistyped name
   * or bad syntax fails alike under all types, and so is reported without reading a large file.
   */
  static boolean dependsOnGuess(Source source, Filter filter, Wishes wishes) {
    if (!source.isGuess()) {
      return false;
    }
    List<String> complaints = complaints(filter, source.schema());
    if (source.mayGainColumns()) {
      return !complaints.isEmpty()
          || !wishes.columns().stream().allMatch(new ColumnNames(source.schema())::has);
    }
    return !complaints.isEmpty()
        && !(complaints.equals(complaints(filter, allAs(source.schema(), ArrowType.Utf8.INSTANCE)))
            && complaints.equals(
                complaints(filter, allAs(source.schema(), ArrowType.Bool.INSTANCE))));
  }

  private static List<String> complaints(Filter filter, Schema schema) {
    try {
      List<String> complaints = new ArrayList<>();
      for (StepCount step : filter.bind(schema).emptyWaterfall().filters()) {
        if (step.error() != null) {
          complaints.add(step.error());
        }
      }
      return complaints;
    } catch (InvalidStepException e) {
      return List.of(e.reason());
    }
  }

  private static Schema allAs(Schema schema, ArrowType type) {
    return new Schema(
        schema.getFields().stream().map(field -> Field.nullable(field.getName(), type)).toList());
  }

  Source source() {
    return source;
  }

  /** Starts a pass whose chunks suit {@link #filter}. */
  Scan scan(boolean last) throws IOException {
    return blanks.scan(last);
  }

  Wishes wishes() {
    return wishes;
  }

  BoundFilter filter() {
    return filter;
  }

  /** The source's columns that are written or shown. */
  List<Integer> columns() {
    return columns;
  }

  List<String> names(List<Integer> sourceColumns) {
    List<String> names = new ArrayList<>();
    for (int column : sourceColumns) {
      names.add(Objects.requireNonNullElse(source.schema().getFields().get(column).getName(), ""));
    }
    return names;
  }

  /** The schema of the kept rows. */
  Schema schema() {
    return schema;
  }

  /** The schema of the removed rows. Rows that were rejected before keep their earlier step. */
  Schema rejectedSchema() {
    ColumnNames names = new ColumnNames(schema);
    String name = FAILED_STEP;
    for (int n = 2; names.has(name); n++) {
      name = FAILED_STEP + "_" + n;
    }
    List<Field> fields = new ArrayList<>(schema.getFields());
    fields.add(Field.nullable(name, ArrowType.Utf8.INSTANCE));
    return new Schema(fields, schema.getCustomMetadata());
  }

  /** Whether all columns are written, in their order. */
  boolean takesWholeRows() {
    return takesWholeRows;
  }

  /** Whether the output's types are a guess, which rows that are not kept can contradict too. */
  boolean checksOutput() {
    return checksOutput;
  }

  /** Whether the plan rests on a guess of the schema. */
  boolean isGuess() {
    return guess;
  }

  /** Whether a pass may have to be done over. */
  boolean isProvisional() {
    return guess || mayClear;
  }
}
