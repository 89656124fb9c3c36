package dev.sluice.cluster;

import dev.sluice.SluiceException;
import dev.sluice.delta.WrittenFiles;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.job.Progress;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Chore;
import dev.sluice.pipeline.run.Cluster;
import dev.sluice.pipeline.run.Delivery;
import dev.sluice.pipeline.run.Delivery.Failure;
import dev.sluice.pipeline.run.Dialect;
import dev.sluice.pipeline.run.Order;
import dev.sluice.pipeline.run.Piece;
import dev.sluice.pipeline.run.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a pipeline's rows in the executors of a Spark session. Each task runs the
 * embedded engine over its share of the files. Rules that Sluice's SQL lacks become a query of
 * Spark's, between the same reader and writer.
 *
 * {@snippet :
 * try (Runner runner = new Runner(plan, options, allocator, new SparkEngine(spark))) {
 *   List<Outcome> outcomes = runner.run((done, total) -> {}, System.out::println);
 * }
 * }
 */
public final class SparkEngine implements Cluster {
  private final SparkSession spark;
  private final Jobs jobs;
  private final SparkDialect dialect;

  /**
   * What a task has found out about its files.
   *
   * @param error why it could not go on
   * @param isBadOption whether that is a fault of the configuration
   */
  record Findings<T>(List<T> results, @Nullable String error, boolean isBadOption) {}

  /** Takes a session that is not a Spark Connect client's, and leaves its settings alone. */
  public SparkEngine(SparkSession spark) {
    this.spark = spark;
    jobs = new Jobs(spark);
    dialect = new SparkDialect(spark);
  }

  @Override
  public Optional<Dialect> dialect() {
    return Optional.of(dialect);
  }

  @Override
  public <T> List<T> map(List<SourceFile> files, Chore<T> chore) throws IOException {
    if (files.isEmpty()) {
      return List.of();
    }
    List<List<Piece>> shares = Splitter.of(spark).split(files, _ -> false);
    Parcel<Chore<T>> sent = new Parcel<>(chore);
    Jobs.Results<Findings<T>> job =
        jobs.run(
            "look at " + files.size() + " files",
            () -> jobs.spread(shares).rdd(),
            (own, bench) -> find(own.next(), sent.open(), bench),
            (_, _) -> {});
    List<T> results = new ArrayList<>();
    for (Findings<T> found : job.values()) {
      if (found.error != null && found.isBadOption) {
        throw new InvalidOptionException(found.error);
      }
      if (found.error != null) {
        throw new IOException(found.error);
      }
      results.addAll(found.results);
    }
    if (job.failure() != null) {
      throw new IOException(job.failure());
    }
    return results;
  }

  private static <T> Findings<T> find(List<Piece> pieces, Chore<T> chore, Workbench bench) {
    try {
      return new Findings<>(bench.engine().map(files(pieces), chore), null, false);
    } catch (IOException | SluiceException e) {
      return new Findings<>(
          List.of(), Failure.of(e).message(), e instanceof InvalidOptionException);
    }
  }

  private static List<SourceFile> files(List<Piece> pieces) {
    return pieces.stream().map(Piece::file).toList();
  }

  @Override
  public List<Delivery> run(Task task, Progress progress) throws IOException {
    List<Order> orders = task.orders();
    List<Jobs.Results<List<Delivery>>> results = new ArrayList<>();
    if (orders.getFirst().delegated()) {
      for (Task uniform : byDestinations(task)) {
        results.add(delegate(uniform, progress));
      }
    } else {
      results.add(
          jobs.run(
              title(task),
              () -> spread(task).rdd(),
              (own, bench) ->
                  own.hasNext() ? bench.engine().run(own.next(), (_, _) -> {}) : List.of(),
              inBytes(task, progress)));
    }
    List<Delivery> deliveries = new ArrayList<>();
    for (int i = 0; i < orders.size(); i++) {
      deliveries.add(collect(orders.get(i), i, results));
    }
    return deliveries;
  }

  private JavaRDD<Task> spread(Task task) {
    List<List<Piece>> shares =
        Splitter.of(spark).split(files(task.pieces()), task.reading()::splits);
    return jobs.spread(shares.stream().map(task::of).toList());
  }

  /** A query's rows do not tell their files, so all of them must be due to the same tables. */
  private static List<Task> byDestinations(Task task) {
    Order order = task.orders().getFirst();
    Map<List<Boolean>, List<Piece>> groups = new LinkedHashMap<>();
    for (Piece piece : task.pieces()) {
      var due = order.destinations().stream().map(table -> table.files().contains(piece.file()));
      groups.computeIfAbsent(due.toList(), _ -> new ArrayList<>()).add(piece);
    }
    return groups.isEmpty() ? List.of(task) : groups.values().stream().map(task::of).toList();
  }

  private Jobs.Results<List<Delivery>> delegate(Task task, Progress progress) {
    return jobs.run(
        title(task),
        () -> Query.plan(dialect, task, spread(task)),
        RowWriter.of(task),
        inBytes(task, progress));
  }

  private static String title(Task task) {
    return task.orders().stream()
        .map(order -> order.stage().target().name())
        .collect(Collectors.joining(", ", "write ", ""));
  }

  private static Progress inBytes(Task task, Progress progress) {
    long bytes = task.pieces().stream().mapToLong(Piece::size).sum();
    return (ended, count) -> progress.update(Math.round((double) bytes * ended / count), bytes);
  }

  private static Delivery collect(Order order, int index, List<Jobs.Results<List<Delivery>>> jobs) {
    List<Delivery> parts = new ArrayList<>();
    for (Jobs.Results<List<Delivery>> job : jobs) {
      job.values().stream().filter(own -> !own.isEmpty()).forEach(own -> parts.add(own.get(index)));
      if (job.failure() != null) {
        parts.add(Delivery.empty(order, new Failure(Status.FAILED, job.failure())));
      }
    }
    try {
      for (Delivery part : parts) {
        requireShared(order, part);
      }
    } catch (IOException e) {
      parts.add(Delivery.empty(order, Failure.of(e)));
    }
    return Delivery.sum(order, parts);
  }

  /** An executor that takes the table's path for a folder of its own disk would lose the rows. */
  private static void requireShared(Order order, Delivery part) throws IOException {
    for (int i = 0; i < part.files().size(); i++) {
      List<WrittenFiles.Finished> files = part.files().get(i).finished();
      String table = order.destinations().get(i).layout().path();
      if (!files.isEmpty()
          && Storage.anywhere().find(table + "/" + files.getFirst().path()).isEmpty()) {
        throw new IOException(
            "what an executor wrote to %s is not there for the driver. Put the warehouse on S3, or on a file system that all machines share"
                .formatted(table));
      }
    }
  }

  /** Stops the session. */
  @Override
  public void close() {
    spark.stop();
  }
}
