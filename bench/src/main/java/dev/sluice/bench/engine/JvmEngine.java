package dev.sluice.bench.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** An engine that runs in a JVM. It gets one to itself, and loads each table there once. */
public abstract class JvmEngine {
  final Job job;
  final BufferAllocator allocator;
  private final Map<String, Table> keyTables = new HashMap<>();

  /** Times cases on the table that it was opened for. */
  interface Session extends AutoCloseable {
    Measurement measure(Case c, int threads) throws Exception;

    @Override
    default void close() throws IOException, SQLException {}
  }

  JvmEngine(Job job, BufferAllocator allocator) {
    this.job = job;
    this.allocator = allocator;
  }

  /** Reads a serialized job from standard input, and prints each measurement as a line of JSON. */
  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    try (var in = new ObjectInputStream(System.in)) {
      run((Job) in.readObject(), result -> System.out.println(json.valueToTree(result).toString()));
    }
  }

  /** Runs a job in this JVM. A case that fails is reported on standard error, and left out. */
  static void run(Job job, Consumer<Measurement> results) throws Exception {
    try (var allocator = new RootAllocator()) {
      JvmEngine engine =
          switch (job.engine()) {
            case SLUICE -> new SluiceEngine(job, allocator);
            case DUCKDB -> new DuckDbEngine(job, allocator);
            case LOOP -> new LoopEngine(job, allocator);
            case FLOOR -> new FloorEngine(job, allocator);
            default -> throw new IllegalArgumentException(job.engine() + " runs in no JVM");
          };
      engine.measureAll(results);
    }
  }

  abstract Session open(Table table) throws Exception;

  /** A table of keys, which stays loaded as long as the table that it filters. */
  final Table keyTable(String name) {
    return keyTables.computeIfAbsent(name, _ -> job.data().load(name, allocator));
  }

  final Measurement result(
      Case c, int threads, String version, Budget.Timing timing, Map<String, Double> extras) {
    return new Measurement(
        c.name(), job.engine(), version, threads, timing.millis(), timing.rows(), extras);
  }

  final void closeKeyTables() throws IOException {
    for (Table keys : keyTables.values()) {
      keys.close();
    }
    keyTables.clear();
  }

  private void measureAll(Consumer<Measurement> results) throws Exception {
    var byTable =
        job.cases().stream().collect(groupingBy(Case::table, LinkedHashMap::new, toList()));
    for (var cases : byTable.entrySet()) {
      try (Table table = job.data().load(cases.getKey(), allocator);
          Session session = open(table)) {
        for (Case c : cases.getValue()) {
          for (int threads : job.threadsFor(c)) {
            try {
              results.accept(session.measure(c, threads));
            } catch (Exception e) {
              System.err.println(job.engine().title() + " failed on " + c.name() + ": " + e);
            }
          }
        }
      } finally {
        closeKeyTables();
      }
    }
  }
}
