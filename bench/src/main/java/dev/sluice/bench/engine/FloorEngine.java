package dev.sluice.bench.engine;

import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Term;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * A case's memory floor: the time to load the cache lines that it must read, and to write as many
 * bytes as its output into fresh huge pages, with the answer known beforehand.
 */
final class FloorEngine extends JvmEngine {
  /** A floor is the best that the machine can do, so the fastest of these runs counts. */
  private static final int RUNS = 6;

  private record Plan(List<Lines> lines, long outputBytes, int kept) {}

  FloorEngine(Job job, BufferAllocator allocator) {
    super(job, allocator);
  }

  @Override
  Session open(Table table) {
    Map<Case, Plan> plans = new HashMap<>();
    return (c, threads) -> {
      Plan plan = plans.computeIfAbsent(c, _ -> plan(c, table));
      double read = Double.MAX_VALUE;
      double write = Double.MAX_VALUE;
      for (int run = 0; run < RUNS; run++) {
        read = Math.min(read, read(plan.lines(), run % 2 == 0 ? 1 : 0.5, threads));
      }
      for (int run = 0; run < RUNS; run++) {
        write = Math.min(write, write(plan.outputBytes(), threads));
      }
      var timing = new Budget.Timing(read + write, plan.kept());
      return result(
          c,
          threads,
          "reads, then writes to fresh huge pages",
          timing,
          Map.of(
              Measurement.READ_MILLIS,
              read,
              Measurement.OUTPUT_BYTES,
              (double) plan.outputBytes()));
    };
  }

  private Plan plan(Case c, Table table) {
    var footprint = new Footprint();
    BitSet live = allRows(table);
    for (Term term : c.plainTerms()) {
      switch (term) {
        case Term.Sql sql -> {
          List<String> words = List.of(sql.text().split("\\W+"));
          for (FieldVector column : table.rows().getFieldVectors()) {
            if (words.contains(column.getName())) {
              footprint.read(column, live);
            }
          }
        }
        case Term.Where where -> footprint.read(table.rows().getVector(where.column()), live);
        case Term.Keys keys -> {
          Table reference = keyTable(keys.table());
          for (String column : keys.columns()) {
            footprint.read(table.rows().getVector(column), live);
            footprint.read(reference.rows().getVector(column), allRows(reference));
          }
        }
        default -> throw new IllegalArgumentException("No floor for " + term.text());
      }
      live = narrow(live, RowTests.of(term, table, this::keyTable));
    }
    // One run of kept rows can be a slice of the input.
    boolean oneRun = live.isEmpty() || live.length() - live.nextSetBit(0) == live.cardinality();
    if (c.work() != Case.Work.COUNT && !oneRun) {
      for (FieldVector column : table.rows().getFieldVectors()) {
        if (c.columns().isEmpty() || c.columns().contains(column.getName())) {
          footprint.gather(column, live);
        }
      }
    }
    return new Plan(footprint.lines(), footprint.outputBytes(), live.cardinality());
  }

  private static BitSet allRows(Table table) {
    var rows = new BitSet();
    rows.set(0, table.rows().getRowCount());
    return rows;
  }

  private static BitSet narrow(BitSet live, IntPredicate test) {
    var kept = new BitSet(live.length());
    live.stream().filter(test).forEach(kept::set);
    return kept;
  }

  private static double read(List<Lines> buffers, double streamFrom, int threads) {
    long start = System.nanoTime();
    Share.sum(threads, share -> buffers.stream().mapToLong(b -> b.load(share, streamFrom)).sum());
    return Budget.millisSince(start);
  }

  private static double write(long bytes, int threads) {
    try (var pages = new HugePages(bytes)) {
      long start = System.nanoTime();
      Share.sum(threads, pages::fill);
      return Budget.millisSince(start);
    }
  }
}
