package dev.sluice.cluster;

import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Shares files out among tasks, by the sizes that Spark's own file sources use. Unlike those it
 * keeps the order, so that the first task to fail has the first row that does.
 *
 * @param maxBytes the most that a task should read
 * @param openCost the bytes that could be read in the time that opening a file takes
 */
record Splitter(long maxBytes, long openCost, int cores) {
  static Splitter of(SparkSession spark) {
    SQLConf conf = spark.sessionState().conf();
    return new Splitter(
        conf.filesMaxPartitionBytes(),
        conf.filesOpenCostInBytes(),
        spark.sparkContext().defaultParallelism());
  }

  /** The pieces of each task. A large file is cut, if it may be. */
  List<List<Piece>> split(List<SourceFile> files, Predicate<SourceFile> mayBeCut) {
    long total = files.stream().mapToLong(file -> file.size() + openCost).sum();
    long share = Math.max(1, Math.min(maxBytes, Math.max(openCost, Math.ceilDiv(total, cores))));
    List<List<Piece>> tasks = new ArrayList<>();
    long filled = share;
    for (SourceFile file : files) {
      long count = mayBeCut.test(file) ? Math.max(1, Math.ceilDiv(file.size(), share)) : 1;
      long size = Math.ceilDiv(file.size(), count);
      for (long i = 0; i < count; i++) {
        if (tasks.isEmpty() || filled + size > share) {
          tasks.add(new ArrayList<>());
          filled = 0;
        }
        tasks
            .getLast()
            .add(new Piece(file, i * size, i == count - 1 ? Long.MAX_VALUE : (i + 1) * size));
        filled += size + openCost;
      }
    }
    return tasks;
  }
}
