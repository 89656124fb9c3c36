package dev.sluice;

import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.Vectors;
import dev.sluice.internal.gather.Gather;
import dev.sluice.internal.predicate.Batch;
import dev.sluice.internal.predicate.Blame;
import dev.sluice.internal.predicate.Selector;
import dev.sluice.internal.predicate.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Filter} checked and planned for one schema. It is immutable and thread-safe.
 *
 * <p>A batch has either all columns of that schema or just {@link #columns()}, in that order, so
 * that a scan can load the others later. A column may be encoded in one batch and plain in the
 * next.
 */
public final class BoundFilter {
  private final Schema schema;
  private final Settings settings;
  private final List<BoundStep> steps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Integer> columns;
  private final List<Selector.Stage> stages;

  /** The columns that are NULL in no kept row. */
  private final BitSet neverNull = new BitSet();

  BoundFilter(List<Step> unbound, Schema schema, Settings settings) {
    this.schema = schema;
    this.settings = settings;
    ColumnNames names = new ColumnNames(schema);
    for (Step step : unbound) {
      steps.add(BoundStep.of(steps.size(), step, names, notes::add));
    }
    columns = steps.stream().flatMap(step -> step.columns().stream()).distinct().sorted().toList();
    stages =
        steps.stream()
            .map(step -> new Selector.Stage(step.predicate(), step.onMiss() != OnMiss.DROP))
            .toList();
    steps.forEach(step -> noteNeverNull(step.condition(), false));
  }

  /** A leaf that reads a NULL is neither TRUE nor FALSE. */
  private void noteNeverNull(Condition kept, boolean negated) {
    List<Column> present =
        switch (kept) {
          case Condition.Compare compare -> List.of(compare.column());
          case Condition.In in when !negated -> List.of(in.column());
          case Condition.Match match -> List.of(match.column());
          case Condition.InKeys keys when !negated -> keys.columns();
          case Condition.IsNull test when negated -> List.of(test.column());
          default -> List.of();
        };
    present.forEach(column -> neverNull.set(((Column.At) column).index()));
    if (kept instanceof Condition.Not not) {
      noteNeverNull(not.term(), !negated);
    } else if (kept instanceof Condition.And and && !negated) {
      and.terms().forEach(term -> noteNeverNull(term, false));
    }
  }

  boolean isFor(Schema decoded) {
    return schema.equals(decoded);
  }

  /** The indices of the columns that the steps read, ascending. */
  public List<Integer> columns() {
    return columns;
  }

  /** The indices of the columns that one step reads. */
  public List<Integer> columns(int step) {
    return steps.get(step).columns();
  }

  /**
   * Each step as a typed condition whose columns are {@link Column.At}, for a scan to hold against
   * its statistics. A skipped step is {@link Condition.Constant#TRUE}.
   */
  public List<Condition> conditions() {
    return steps.stream().map(BoundStep::condition).toList();
  }

  /** What a user should know about how the steps were read, such as that one compares text. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /**
   * The waterfall of no rows, to which those of batches can be {@linkplain Waterfall#plus added}.
   */
  public Waterfall emptyWaterfall() {
    return waterfall(new Tally(steps.size()), 0);
  }

  /** See {@link Filter#apply(VectorSchemaRoot, BufferAllocator)}. */
  public Filtered apply(VectorSchemaRoot batch, BufferAllocator allocator) {
    return apply(batch, null, allocator);
  }

  /** See {@link Filter#apply(VectorSchemaRoot, DictionaryProvider, BufferAllocator)}. */
  public Filtered apply(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    return apply(batch, dictionaries, batch, allocator);
  }

  /** See {@link Filter#apply(VectorSchemaRoot, DictionaryProvider, List, BufferAllocator)}. */
  public Filtered apply(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      List<String> columns,
      BufferAllocator allocator) {
    return apply(batch, dictionaries, Vectors.project(batch, columns), allocator);
  }

  private Filtered apply(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      VectorSchemaRoot wanted,
      BufferAllocator allocator) {
    return Filtered.of(
        wanted,
        dictionaries,
        settings,
        allocator,
        result -> applyInto(result, batch, dictionaries, wanted, allocator));
  }

  /** Fills a result, whose vectors are empty, with the wanted columns of a batch. */
  void applyInto(
      Filtered result,
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      VectorSchemaRoot wanted,
      BufferAllocator allocator) {
    Batch input = new Batch(schema, columns, batch, dictionaries);
    int rows = input.rowCount();
    Set<FieldVector> present = Collections.newSetFromMap(new IdentityHashMap<>(columns.size()));
    for (int column : columns) {
      if (neverNull.get(column)) {
        present.add(input.vector(column));
      }
    }
    IntPredicate noNulls = column -> present.contains(wanted.getVector(column));
    Selector run = new Selector(stages, input, null, rows);
    if (Gather.gainsFromFusing(rows)) {
      try (Gather gather = settings.gather(wanted, dictionaries, allocator)) {
        gather.alongWith(run.words(), run::newWorker);
        if (run.halt() == null) {
          result.fill(gather, selection(run, input, null), noNulls);
          return;
        }
      }
    } else {
      run.finish(settings.workers());
    }
    Selection kept = selection(run, input, null);
    try (Gather gather = settings.gather(wanted, dictionaries, allocator)) {
      result.fill(gather, kept, noNulls);
    }
  }

  /** See {@link Filter#select(VectorSchemaRoot)}. */
  public Selection select(VectorSchemaRoot batch) {
    return select(batch, null, null);
  }

  /** See {@link Filter#select(VectorSchemaRoot, DictionaryProvider)}. */
  public Selection select(VectorSchemaRoot batch, @Nullable DictionaryProvider dictionaries) {
    return select(batch, dictionaries, null);
  }

  /** See {@link Filter#select(VectorSchemaRoot, Selection)}. */
  public Selection select(VectorSchemaRoot batch, Selection start) {
    return select(batch, null, start);
  }

  /** See {@link Filter#select(VectorSchemaRoot, DictionaryProvider, Selection)}. */
  public Selection select(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      @Nullable Selection start) {
    return select(new Batch(schema, columns, batch, dictionaries), startingWords(start, batch));
  }

  /**
   * Selects, and also finds why each other row went. This tests more rows than {@code select} does.
   */
  public Explanation explain(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      @Nullable Selection start) {
    Batch input = new Batch(schema, columns, batch, dictionaries);
    long[] words = startingWords(start, batch);
    Selection kept = select(input, words);
    Waterfall waterfall = kept.waterfall();
    Blame blame = Blame.of(stages, input, words, (int) waterfall.scannedRows());
    Waterfall.KeyMiss miss = waterfall.miss();
    if (miss != null && miss.action() == OnMiss.CLEAR) {
      blame.chargeSurvivorsTo(miss.step());
    }
    return new Explanation(kept, blame);
  }

  private Selection select(Batch batch, long @Nullable [] start) {
    return selection(
        new Selector(stages, batch, start, batch.rowCount()).finish(settings.workers()),
        batch,
        start);
  }

  private Selection selection(Selector first, Batch batch, long @Nullable [] start) {
    int rows = batch.rowCount();
    Selector run = first;
    Selector.Halt halt = run.halt();
    if (halt == null) {
      return new Selection(run.words(), rows, waterfall(run.tally(), rows), settings);
    }
    BoundStep step = steps.get(halt.step());
    if (halt.error() != null) {
      throw new DataException(
          Spelling.step(halt.step(), step.expression()) + ": " + halt.error(), halt.row());
    }
    // Rows after the miss count for nothing, and some have been counted: run again without them.
    run = new Selector(stages, batch, start, halt.row() + 1).finish(settings.workers());
    var miss =
        new Waterfall.KeyMiss(halt.step(), halt.row(), key(batch, step, halt.row()), step.onMiss());
    long[] words = step.onMiss() == OnMiss.CLEAR ? new long[run.words().length] : run.words();
    return new Selection(
        words, rows, waterfall(run.tally(), halt.row() + 1).endedBy(miss), settings);
  }

  private static long @Nullable [] startingWords(
      @Nullable Selection start, VectorSchemaRoot batch) {
    return start == null ? null : start.wordsFor(batch.getRowCount());
  }

  private static String key(Batch batch, BoundStep step, int row) {
    List<String> cells = new ArrayList<>();
    for (int column : step.columns()) {
      cells.add(
          Objects.requireNonNullElse(
              DisplayText.of(batch.vector(column), batch.dictionaries()).get(row), "NULL"));
    }
    return Spelling.tuple(cells);
  }

  private Waterfall waterfall(Tally tally, long scannedRows) {
    List<Waterfall.StepCount> counts = new ArrayList<>(steps.size());
    for (int i = 0; i < steps.size(); i++) {
      BoundStep step = steps.get(i);
      counts.add(
          new Waterfall.StepCount(
              step.expression(),
              tally.reached(i),
              tally.reached(i + 1),
              tally.nulls(i),
              step.error()));
    }
    return new Waterfall(tally.reached(0), counts, scannedRows, null);
  }
}
