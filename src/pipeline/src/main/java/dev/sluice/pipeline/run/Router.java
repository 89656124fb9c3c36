package dev.sluice.pipeline.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.delta.DataWriter;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.Vectors;
import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Expectation.Action;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Stage;
import dev.sluice.sql.BoundProjection;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Applies one stage's rules to chunks, on any thread: it tests the rows, and sends each its way.
 */
final class Router {
  static final Field ERRORS =
      new Field(
          Stage.ERRORS,
          FieldType.nullable(ArrowType.List.INSTANCE),
          List.of(Field.nullable("element", ArrowType.Utf8.INSTANCE)));

  private final BoundRules rules;
  private final BoundProjection computed;
  private final List<Expectation> expectations;
  private final BufferAllocator allocator;

  /**
   * The rows of a chunk, which all stages that read it share.
   *
   * @param columns those of the input that the batch holds, ascending
   * @param start the rows that are not deleted; null for all
   */
  record Rows(Batch batch, List<Integer> columns, @Nullable Selection start) {
    VectorSchemaRoot view(List<Integer> wanted) {
      return Views.of(batch.rows(), columns, wanted);
    }

    Selection select(BoundFilter filter, @Nullable Selection among) {
      return filter.select(view(filter.columns()), batch.dictionaries(), among);
    }
  }

  /** A chunk's counts, and its rows ready to be written. */
  record Routed(Counts counts, List<Encoded> encoded) {}

  Router(BoundRules rules, List<Expectation> expectations, BufferAllocator allocator) {
    this.rules = rules;
    this.expectations = expectations;
    this.allocator = allocator;
    computed = rules.select().computed();
  }

  /** A writer is null if its table has these rows already. Errors count rows within the chunk. */
  Routed route(Rows rows, @Nullable DataWriter main, @Nullable DataWriter quarantine) {
    Selection passed = rows.select(rules.where(), rows.start());
    List<Selection> failures = new ArrayList<>();
    for (int rule = 0; rule < expectations.size(); rule++) {
      failures.add(failures(rule, rows, passed));
    }
    Selection dropped = union(failures, Action.EXPECT_OR_DROP, passed);
    List<Encoded> encoded = new ArrayList<>();
    try {
      if (main != null) {
        requireNoFatalRow(failures, rows, passed);
        encode(rows, passed.andNot(dropped), null, main, encoded);
      }
      if (quarantine != null) {
        Selection bad = dropped.or(union(failures, Action.EXPECT_OR_QUARANTINE, passed));
        try (FieldVector errors = errors(bad, failures)) {
          encode(rows, bad, errors, quarantine, encoded);
        }
      }
    } catch (RuntimeException | Error e) {
      encoded.forEach(Encoded::close);
      throw e;
    }
    List<Long> counts = failures.stream().map(failed -> (long) failed.count()).toList();
    return new Routed(new Counts(passed.waterfall(), counts), encoded);
  }

  private Selection failures(int rule, Rows rows, Selection among) {
    Expectation expectation = expectations.get(rule);
    try {
      Selection met = rows.select(rules.tests().get(rule), among);
      return expectation.action() == Action.EXPECT_OR_QUARANTINE ? met : among.andNot(met);
    } catch (DataException e) {
      String reason = e.reason().replaceFirst("^step 1 ", "");
      throw new DataException("the rule " + expectation.name() + " " + reason, e.rowIndex(), e);
    }
  }

  private Selection union(List<Selection> failures, Action action, Selection among) {
    Selection union = Selection.fromIndices(new int[0], among.rowCount());
    for (int rule = 0; rule < failures.size(); rule++) {
      union = expectations.get(rule).action() == action ? union.or(failures.get(rule)) : union;
    }
    return union;
  }

  private void requireNoFatalRow(List<Selection> failures, Rows rows, Selection among) {
    Selection fatal = union(failures, Action.EXPECT_OR_FAIL, among);
    int row = fatal.count() == 0 ? -1 : fatal.toIndices()[0];
    for (int rule = 0; row >= 0 && rule < failures.size(); rule++) {
      Expectation expectation = expectations.get(rule);
      if (expectation.action() == Action.EXPECT_OR_FAIL && failures.get(rule).contains(row)) {
        throw new ExpectationFailure(
            "the row fails the expect_or_fail rule %s (%s)%s"
                .formatted(expectation.name(), expectation.condition(), values(rule, rows, row)),
            row);
      }
    }
  }

  private String values(int rule, Rows rows, int row) {
    StringJoiner values = new StringJoiner(", ", ", with ", "").setEmptyValue("");
    for (int column :
        rules.isEvaluated() ? List.<Integer>of() : rules.tests().get(rule).columns()) {
      FieldVector vector = rows.view(List.of(column)).getVector(0);
      String text = DisplayText.of(vector, rows.batch().dictionaries()).get(row);
      values.add(
          rules.source().getFields().get(column).getName()
              + (text == null ? " NULL" : " " + Spelling.quote(text)));
    }
    return values.toString();
  }

  /** For each bad row, the names of the rules that sent it to quarantine. */
  private FieldVector errors(Selection bad, List<Selection> failures) {
    ListVector lists = (ListVector) Vectors.create(ERRORS, allocator);
    try {
      lists.allocateNew();
      VarCharVector names = (VarCharVector) lists.getDataVector();
      int count = 0;
      int index = 0;
      for (int row : bad.toIndices()) {
        int first = lists.startNewValue(index);
        for (int rule = 0; rule < failures.size(); rule++) {
          Action action = expectations.get(rule).action();
          if ((action == Action.EXPECT_OR_DROP || action == Action.EXPECT_OR_QUARANTINE)
              && failures.get(rule).contains(row)) {
            names.setSafe(count++, expectations.get(rule).name().getBytes(UTF_8));
          }
        }
        lists.endValue(index++, count - first);
      }
      lists.setValueCount(index);
      return lists;
    } catch (RuntimeException | Error e) {
      lists.close();
      throw e;
    }
  }

  /** Columns that are only passed on keep their dictionaries all the way to the Parquet writer. */
  private void encode(
      Rows rows,
      Selection chosen,
      @Nullable FieldVector errors,
      DataWriter writer,
      List<Encoded> encoded) {
    if (chosen.count() == 0) {
      return;
    }
    List<Integer> columns = rules.select().columns();
    var dictionaries = rows.batch().dictionaries();
    VectorSchemaRoot all = rows.view(columns);
    try (Filtered gathered =
        chosen.count() == chosen.rowCount() ? null : chosen.gather(all, allocator)) {
      VectorSchemaRoot input = gathered == null ? all : gathered.rows();
      try (VectorSchemaRoot values =
          computed.evaluate(
              Views.of(input, columns, computed.columns()), dictionaries, allocator)) {
        List<FieldVector> output = new ArrayList<>();
        for (int i = 0, next = 0; i < rules.select().schema().getFields().size(); i++) {
          int copied = rules.select().copiedColumn(i);
          output.add(
              copied < 0 ? values.getVector(next++) : input.getVector(columns.indexOf(copied)));
        }
        if (errors != null) {
          output.add(errors);
        }
        encoded.add(
            writer.encode(new Batch(Views.of(output, chosen.count()), dictionaries, () -> {})));
      }
    } catch (DataException e) {
      throw e.rowIndex() < 0
          ? e
          : new DataException(e.reason(), chosen.toIndices()[(int) e.rowIndex()], e);
    }
  }
}
