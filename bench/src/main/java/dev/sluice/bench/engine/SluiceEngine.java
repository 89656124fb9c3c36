package dev.sluice.bench.engine;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import dev.sluice.Filter;
import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** Sluice under JMH, in a JVM whose profile has first been mixed by the rest of the suite. */
final class SluiceEngine extends JvmEngine {
  /** Tables of a few morsels each, so that the mixing is soon over. */
  private static final double MIXING_SCALE = 0.005;

  private static final int MIXING_ROUNDS = Integer.getInteger("mixing.rounds", 8);
  private static final List<Group> MIXED =
      List.of(Group.TPCH, Group.EIGHT, Group.SHAPES, Group.SQL);
  private static final int BATCH_ROWS = 8192;

  /** The share of the time below which the JIT counts as done. */
  private static final double IDLE_JIT = 0.1;

  private static final int MOST_WINDOWS = 15;

  SluiceEngine(Job job, BufferAllocator allocator) throws IOException {
    super(job, allocator);
    mixProfile();
  }

  @Override
  Session open(Table table) {
    return (c, threads) -> {
      try (BufferAllocator own = allocator.newChildAllocator(c.name(), 0, Long.MAX_VALUE);
          var work = new Workload(c, table, this::keyTable, threads, BATCH_ROWS, own)) {
        long rows = runUntilCompiled(work);
        double millis = Jmh.medianMillis(work, job.budget().of(c));
        Map<String, Double> extras = new HashMap<>();
        extras.put(Measurement.INPUT_ROWS, (double) table.rows().getRowCount());
        extras.put(Measurement.PEAK_MEMORY, (double) own.getPeakMemoryAllocation());
        if (c.group() == Group.EIGHT) {
          extras.put(Measurement.GARBAGE, garbage(work));
        }
        if (c.work() == Case.Work.STREAM) {
          describeStream(c, table, work, extras);
        }
        return result(c, threads, version(), new Budget.Timing(millis, rows), extras);
      }
    };
  }

  /** Runs a case until the JIT has all but stopped working on it, and returns its row count. */
  private long runUntilCompiled(Workload work) throws IOException {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    double window = job.budget().millis();
    long start = System.nanoTime();
    long rows;
    long compiling;
    do {
      long compiledBefore = jit.getTotalCompilationTime();
      long windowStart = System.nanoTime();
      do {
        rows = work.call();
      } while (Budget.millisSince(windowStart) < window);
      compiling = jit.getTotalCompilationTime() - compiledBefore;
    } while (compiling > IDLE_JIT * window && Budget.millisSince(start) < MOST_WINDOWS * window);
    return rows;
  }

  /** Halving the number of batches tells the garbage of a batch from that of a row. */
  private void describeStream(Case c, Table table, Workload work, Map<String, Double> extras)
      throws Exception {
    try (var doubled = new Workload(c, table, this::keyTable, 1, 2 * BATCH_ROWS, allocator)) {
      extras.put(Measurement.SOURCE_MILLIS, job.budget().time(work::readSource).millis());
      Filter filter = work.filter();
      double small = garbage(() -> work.run(filter)) - garbage(work::readSource);
      double large = garbage(() -> doubled.run(filter)) - garbage(doubled::readSource);
      int rows = table.rows().getRowCount();
      extras.put(Measurement.BATCH_GARBAGE, 2 * (small - large) * BATCH_ROWS / rows);
      extras.put(Measurement.ROW_GARBAGE, Math.max(0, 2 * large - small) / rows);
    }
  }

  /** Runs every kind of case, as a real engine's JVM would have before it met this one. */
  private void mixProfile() throws IOException {
    var small = new DataFolder(job.data().parent(), Math.min(MIXING_SCALE, job.data().scale()));
    List<Case> cases =
        Stream.concat(
                Cases.all().stream().filter(c -> MIXED.contains(c.group())),
                job.cases().stream().filter(c -> c.group() == Group.GENERATED))
            .toList();
    Map<String, Table> tables = new HashMap<>();
    Function<String, Table> load =
        name -> tables.computeIfAbsent(name, _ -> small.load(name, allocator));
    for (int round = 0; round < MIXING_ROUNDS; round++) {
      for (Case c : cases) {
        try (var work = new Workload(c, load.apply(c.table()), load, 1, BATCH_ROWS, allocator)) {
          work.call();
        } catch (RuntimeException e) {
          if (round == 0) {
            System.err.println("Sluice failed on a small " + c.name() + ": " + e);
          }
        }
      }
    }
    for (Table table : tables.values()) {
      table.close();
    }
  }

  private static double garbage(Callable<Long> work) throws Exception {
    var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long before = threads.getTotalThreadAllocatedBytes();
    work.call();
    return (double) (threads.getTotalThreadAllocatedBytes() - before);
  }

  private static String version() {
    String bytes =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("MaxVectorSize")
            .getValue();
    return Filter.isVectorized() ? Integer.parseInt(bytes) * Byte.SIZE + "-bit vectors" : "scalar";
  }
}
