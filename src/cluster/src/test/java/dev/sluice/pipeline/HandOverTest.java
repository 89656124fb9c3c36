package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.SparkEngine;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.job.Progress;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.config.Settings;
import dev.sluice.pipeline.run.RunOptions;
import dev.sluice.pipeline.run.Runner;
import dev.sluice.s3server.S3Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The engines take turns on one warehouse, whose input each of them cuts up in its own way. */
class HandOverTest extends PipelineTestBase {
  private static final String FLOW =
      BRONZE + DDL + RULES + SILVER + "  silver_partition_columns: odd\n";

  private final SparkSession spark = SharedSpark.session().newSession();
  private final BothEngines engines = new BothEngines(this, new SparkEngine(spark));
  private int nextId;

  @BeforeEach
  void files() throws IOException {
    write("flows.yaml", FLOW);
    write("schema.ddl", "id INT, `the name` STRING");
    write("rules.yaml", "expect_or_drop: {third: id % 3 != 0}");
    write(
        "silver.yaml",
        "{target_table: clean, select_exp: ['*', id % 2 AS odd], where_clause: id % 5 != 0}");
  }

  private String csv(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(_ -> nextId + ",n" + nextId++ + "\n")
        .collect(Collectors.joining("", "id,the name\n", ""));
  }

  private Plan plan(Settings settings) throws IOException {
    return Onboarding.plan(List.of(folder + "/flows.yaml"), settings, Storage.anywhere());
  }

  private static RunOptions options(boolean fullRefresh) {
    return new RunOptions(Storage.anywhere(), ZoneOffset.UTC, 2, fullRefresh);
  }

  private List<String> expectedSilver() {
    return IntStream.range(0, nextId)
        .filter(id -> id % 3 != 0 && id % 5 != 0)
        .mapToObj(id -> "%d|n%<d|null|%d".formatted(id, id % 2))
        .sorted()
        .toList();
  }

  @Test
  void eachAppendsToWhatTheOtherWroteAndDeltaReadsItAll() throws IOException {
    Plan plan = plan(settings());
    for (int turn = 0; turn < 5; turn++) {
      write("in/a" + turn + ".csv", csv(10));
      write("in/b" + turn + ".csv", csv(10));
      List<Outcome> outcomes =
          done(
              turn % 2 == 0
                  ? engines.run(plan, options(false))
                  : engines.run(plan, options(false), null));
      assertThat(outcomes.getLast().commits().getFirst().replaced()).isEqualTo(turn == 0);
      assertThat(done(engines.run(plan, options(false))))
          .allMatch(idle -> idle.commits().isEmpty());
      assertThat(rows("db.clean")).isEqualTo(expectedSilver());
    }
    done(engines.run(plan, options(true)));
    // Delta skips files by the statistics that the executors reported.
    assertThat(
            spark
                .read()
                .format("delta")
                .load(warehouse() + "/db/clean")
                .where("id >= 1")
                .collectAsList())
        .extracting(row -> row.mkString("|"))
        .containsExactlyInAnyOrderElementsOf(expectedSilver());
  }

  @Test
  @Tag("heavy")
  void oneLargeFileIsSharedAmongTasksWithoutItsDeletedRowsAndOnOneClock() throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", 100_000);
    String source = folder + "/source";
    spark
        .range(0, 400_000, 1, 1)
        .write()
        .format("delta")
        .option("delta.enableDeletionVectors", true)
        .save(source);
    spark.sql("DELETE FROM delta.`" + source + "` WHERE id % 100000 = 50");
    write(
        "flows.yaml",
        "- data_flow_id: 1\n  source_format: delta\n  source_details: {source_path_dev: source}\n"
            + SILVER);
    write("silver.yaml", "{target_table: clean, where_clause: id % 50 = 0}");
    for (BothEngines way : List.of(engines, BothEngines.delegating(this, spark))) {
      Outcome outcome = done(way.run(plan(settings()), options(true))).getFirst();
      assertThat(outcome.counts().waterfall().initialCount()).isEqualTo(400_000 - 4);
      assertThat(table("db.clean").files()).hasSizeGreaterThan(2);
    }
    write(
        "silver.yaml", "{target_table: clean, select_exp: now() AS t, where_clause: id % 50 = 0}");
    done(engines.run(plan(settings()), options(false), engines.spark()));
    assertThat(Set.copyOf(rows("db.clean"))).hasSize(1);
  }

  @Test
  void filesThatTheDriverCannotSeeAreNotCommitted() throws IOException {
    write("in/a.csv", csv(10));
    Progress onAnotherDisk = (_, _) -> FileUtils.deleteQuietly(warehouse().toFile());
    try (Runner runner = new Runner(plan(settings()), options(false), allocator, engines.spark())) {
      assertThat(runner.run(onAnotherDisk, _ -> {}).getFirst().message())
          .contains("all machines share");
    }
    assertThat(warehouse()).doesNotExist();
  }

  @Test
  void aJobThatSparkGivesUpCommitsNothingAndTheNextRunCompletesIt() throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", 1);
    for (int file = 0; file < 20; file++) {
      write("in/" + file + ".csv", csv(10));
    }
    Progress cancel = (_, _) -> spark.sparkContext().cancelAllJobs();
    try (Runner runner = new Runner(plan(settings()), options(false), allocator, engines.spark())) {
      assertThat(runner.run(cancel, _ -> {}).getFirst().message())
          .startsWith("Spark: ")
          .contains("cancelled");
    }
    done(engines.run(plan(settings()), options(false), null));
    assertThat(rows("db.clean")).isEqualTo(expectedSilver());
    assertThat(table("db.raw").version()).isZero();
  }

  @Test
  void theyTakeTurnsOnS3Too() throws IOException {
    String bucket = S3Server.shared().newFolder();
    write("flows.yaml", FLOW.replace("dev: in", "dev: " + bucket + "/in"));
    Plan plan = plan(new Settings("dev", bucket + "/warehouse"));
    for (int turn = 0; turn < 3; turn++) {
      try (OutputFile file = Storage.anywhere().create(bucket + "/in/" + turn + ".csv")) {
        file.channel().write(StandardCharsets.UTF_8.encode(csv(20)));
        file.publish();
      }
      done(engines.run(plan, options(false), turn % 2 == 0 ? engines.spark() : null));
      DeltaTable silver = DeltaTable.require(Storage.anywhere(), bucket + "/warehouse/db/clean");
      assertThat(rows(silver)).isEqualTo(expectedSilver());
      assertThat(silver.version()).isEqualTo(turn);
    }
  }
}
