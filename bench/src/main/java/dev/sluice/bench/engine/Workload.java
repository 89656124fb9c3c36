package dev.sluice.bench.engine;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.KeySet;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Term;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A case as calls on Sluice's public API. Each call pays for parsing and binding its steps, for
 * building its key set, and for allocating and closing its output.
 */
final class Workload implements Callable<Long>, AutoCloseable {
  private static final Map<String, Op> OPS =
      Map.of("=", Op.EQ, "!=", Op.NE, "<", Op.LT, "<=", Op.LE, ">", Op.GT, ">=", Op.GE);

  private final Case.Work work;
  private final List<String> columns;
  private final Table table;
  private final int threads;
  private final BufferAllocator allocator;
  private final List<Supplier<Step>> steps;
  private final @Nullable Selection start;
  private final BatchReader.Batches batches;

  Workload(
      Case c,
      Table table,
      Function<String, Table> keyTables,
      int threads,
      int batchRows,
      BufferAllocator allocator) {
    this.table = table;
    this.threads = threads;
    this.allocator = allocator;
    work = c.work();
    columns = c.columns();
    steps =
        c.terms().stream()
            .filter(term -> !(term instanceof Term.Start))
            .map(term -> step(term, keyTables))
            .toList();
    start =
        c.terms().getFirst() instanceof Term.Start(String column)
            ? Selection.fromBitVector((BitVector) table.rows().getVector(column))
            : null;
    batches =
        new BatchReader.Batches(table, work == Case.Work.STREAM ? batchRows : Integer.MAX_VALUE);
  }

  /** Returns the number of rows kept. */
  @Override
  public Long call() throws IOException {
    return run(filter());
  }

  Filter filter() {
    return Filter.of(steps.stream().map(Supplier::get).toList())
        .withSharedBuffers()
        .withThreads(threads);
  }

  long run(Filter filter) throws IOException {
    return switch (work) {
      case COUNT -> filter.select(table.rows(), table.dictionaries()).count();
      case GATHER -> gather(filter);
      case C_DATA -> roundTrip(filter);
      case STREAM -> {
        try (var source = new BatchReader(batches, allocator);
            ArrowReader kept = filter.stream(source, allocator)) {
          yield BatchReader.drain(kept);
        }
      }
    };
  }

  /** Reads a stream's batches without filtering them. */
  long readSource() throws IOException {
    try (var source = new BatchReader(batches, allocator)) {
      return BatchReader.drain(source);
    }
  }

  @Override
  public void close() {
    batches.close();
  }

  private long gather(Filter filter) {
    try (Filtered kept = apply(filter, table.rows(), table.dictionaries())) {
      return kept.rows().getRowCount();
    }
  }

  private Filtered apply(Filter filter, VectorSchemaRoot rows, DictionaryProvider dictionaries) {
    if (!columns.isEmpty()) {
      return filter.apply(rows, dictionaries, columns, allocator);
    }
    return start == null
        ? filter.apply(rows, dictionaries, allocator)
        : filter.select(rows, dictionaries, start).gather(rows, dictionaries, allocator);
  }

  private long roundTrip(Filter filter) {
    try (VectorSchemaRoot input = throughCData(table.rows());
        Filtered kept = filter.apply(input, allocator);
        VectorSchemaRoot output = throughCData(kept.rows())) {
      return output.getRowCount();
    }
  }

  private VectorSchemaRoot throughCData(VectorSchemaRoot rows) {
    try (var array = ArrowArray.allocateNew(allocator);
        var schema = ArrowSchema.allocateNew(allocator)) {
      Data.exportVectorSchemaRoot(allocator, rows, null, array, schema);
      return Data.importVectorSchemaRoot(allocator, array, schema, null);
    }
  }

  private Supplier<Step> step(Term term, Function<String, Table> keyTables) {
    return switch (term) {
      case Term.Where where -> () -> Step.where(where.text());
      case Term.ColumnStep(Term.Where where) ->
          () ->
              Step.column(
                  where.column(), Objects.requireNonNull(OPS.get(where.operator())), where.value());
      case Term.Keys keys -> {
        VectorSchemaRoot reference = keyTables.apply(keys.table()).rows();
        List<FieldVector> vectors = keys.columns().stream().map(reference::getVector).toList();
        yield () -> {
          KeySet set = KeySet.builder().threads(threads).add(vectors, null).build();
          var step = Step.keys(keys.columns(), set);
          return keys.exclude() ? step.exclude() : step;
        };
      }
      case Term.Sql sql -> () -> SparkSql.step(sql.text());
      case Term.Conjunction all -> () -> SparkSql.step(all.text());
      case Term.Start _ -> throw new IllegalArgumentException("A starting selection is no step");
    };
  }
}
