package dev.sluice.bench.engine;

import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The loop that Arrow Java users write: getters, and {@code copyFromSafe} for each kept cell. */
final class LoopEngine extends JvmEngine {

  LoopEngine(Job job, BufferAllocator allocator) {
    super(job, allocator);
  }

  @Override
  Session open(Table table) {
    String version = "Arrow Java " + FieldVector.class.getPackage().getImplementationVersion();
    return (c, threads) -> {
      c.keys().ifPresent(keys -> keyTable(keys.table()));
      return result(c, threads, version, job.budget().time(() -> run(c, table, threads)), Map.of());
    };
  }

  private long run(Case c, Table table, int threads) {
    IntPredicate test =
        c.terms().stream()
            .map(term -> RowTests.of(term, table, this::keyTable))
            .reduce(IntPredicate::and)
            .orElseThrow();
    VectorSchemaRoot rows = table.rows();
    List<FieldVector> columns = c.work() == Case.Work.COUNT ? List.of() : rows.getFieldVectors();
    return Share.sum(
        threads,
        share ->
            copy(columns, share.start(rows.getRowCount()), share.end(rows.getRowCount()), test));
  }

  private int copy(List<FieldVector> columns, int start, int end, IntPredicate test) {
    FieldVector[] from = columns.toArray(FieldVector[]::new);
    FieldVector[] to =
        columns.stream().map(v -> v.getField().createVector(allocator)).toArray(FieldVector[]::new);
    try (var output = VectorSchemaRoot.of(to)) {
      output.allocateNew();
      int kept = 0;
      for (int row = start; row < end; row++) {
        if (test.test(row)) {
          for (int i = 0; i < from.length; i++) {
            to[i].copyFromSafe(row, kept, from[i]);
          }
          kept++;
        }
      }
      output.setRowCount(kept);
      return kept;
    }
  }
}
