package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.cluster.SparkEngine;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.job.Progress;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Chore;
import dev.sluice.pipeline.run.Delivery;
import dev.sluice.pipeline.run.Engine;
import dev.sluice.pipeline.run.Order;
import dev.sluice.pipeline.run.RunOptions;
import dev.sluice.pipeline.run.Runner;
import dev.sluice.pipeline.run.Task;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a plan on both engines from the same warehouse, and holds the results against each other.
 */
record BothEngines(PipelineTestBase test, Engine spark) {
  private static final List<String> DOMAINS =
      List.of("sluice.intake.0", "sluice.intake.1", "sluice.intake.2");

  BothEngines(PipelineTestBase test) {
    this(test, new SparkEngine(SharedSpark.session()));
  }

  /** With every rule evaluated by Spark, as if Sluice's SQL had none of them. */
  static BothEngines delegating(PipelineTestBase test) {
    return delegating(test, SharedSpark.session());
  }

  static BothEngines delegating(PipelineTestBase test, SparkSession session) {
    Engine spark = new SparkEngine(session);
    return new BothEngines(
        test,
        new Engine() {
          @Override
          public <T> List<T> map(List<SourceFile> files, Chore<T> chore) throws IOException {
            return spark.map(files, chore);
          }

          @Override
          public List<Delivery> run(Task task, Progress progress) throws IOException {
            List<Delivery> deliveries = new ArrayList<>();
            for (Order own : task.orders()) {
              List<Order> alone = List.of(new Order(own.stage(), true, own.destinations()));
              deliveries.addAll(
                  spark.run(
                      new Task(task.reading(), task.pieces(), alone, task.zone(), task.now()),
                      progress));
            }
            return deliveries;
          }
        });
  }

  /**
   * Leaves the warehouse as Spark has made it. A run that watches its storage is left to the
   * embedded engine, so that Spark continues, completes or overtakes it.
   */
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    if (options.storage() instanceof WatchedStorage) {
      return run(plan, options, null);
    }
    File warehouse = test.warehouse().toFile();
    File before = Files.createTempDirectory(test.folder, "before").resolve("warehouse").toFile();
    if (warehouse.exists()) {
      FileUtils.copyDirectory(warehouse, before);
    }
    List<String> expected;
    try {
      expected = describe(run(plan, options, null));
    } catch (ConfigurationException e) {
      assertThatExceptionOfType(ConfigurationException.class)
          .isThrownBy(() -> run(plan, options, spark))
          .withMessage(e.getMessage());
      throw e;
    }
    FileUtils.deleteDirectory(warehouse);
    if (before.exists()) {
      FileUtils.moveDirectory(before, warehouse);
    }
    List<Outcome> outcomes = run(plan, options, spark);
    assertThat(describe(outcomes)).isEqualTo(expected);
    return outcomes;
  }

  List<Outcome> run(Plan plan, RunOptions options, Engine engine) throws IOException {
    try (Runner runner = new Runner(plan, options, test.allocator, engine)) {
      return runner.run((_, _) -> {}, _ -> {});
    }
  }

  /** The metrics and tables, without what depends on how a source table is cut into files. */
  List<String> describe(List<Outcome> outcomes) throws IOException {
    List<String> facts = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      boolean readsTable = outcome.stage().input() instanceof Input.Table;
      String metrics = Metrics.toJson(List.of(outcome)).replaceAll("part-[-\\w]+", "part");
      facts.add(readsTable ? metrics.replaceAll("\"files_read\" : [1-9]\\d*", "") : metrics);
      facts.addAll(outcome.notes());
      for (Target target : outcome.stage().targets()) {
        DeltaTable table = DeltaTable.find(Storage.anywhere(), target.path()).orElse(null);
        if (table != null) {
          facts.add(
              table.schema() + " " + table.partitionColumns() + new TreeMap<>(table.properties()));
          // The digest covers a source table's physical column names, which are drawn at random.
          String header = table.recorded("sluice.intake").orElseThrow();
          facts.add(readsTable ? header.replaceFirst("\"rules\":[^,]*", "") : header);
          for (String domain : readsTable ? List.<String>of() : DOMAINS) {
            facts.add(table.recorded(domain).toString());
          }
          facts.addAll(test.rows(table));
        }
      }
    }
    return facts;
  }
}
