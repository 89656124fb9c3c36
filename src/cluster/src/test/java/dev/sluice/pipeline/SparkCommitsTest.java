package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark with Delta commits to a pipeline's tables between runs. */
@Tag("heavy")
class SparkCommitsTest extends PipelineTestBase {
  private static final String FLOW = BRONZE + DDL + RULES + SILVER;
  private static final String APPEND_ONLY = "  silver_table_properties: {delta.appendOnly: true}\n";

  private final SparkSession spark = SharedSpark.session().newSession();
  private int fileCount;

  @BeforeEach
  void files() throws IOException {
    spark.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1);
    write("flows.yaml", FLOW);
    write("schema.ddl", "id INT");
    write("rules.yaml", "expect_or_drop: {third: id % 3 != 0}");
    write("silver.yaml", "{target_table: clean, select_exp: [id]}");
  }

  /** Takes in a file with the next three ids. */
  private List<Commit> arrive() throws IOException {
    int first = 3 * fileCount;
    write("in/" + fileCount++ + ".csv", "id\n%s\n%s\n%s\n".formatted(first, first + 1, first + 2));
    return commits();
  }

  private List<Commit> commits() throws IOException {
    return succeed().stream().flatMap(outcome -> outcome.commits().stream()).toList();
  }

  private String path(String table) {
    return warehouse().resolve("db").resolve(table).toString();
  }

  /** Runs a statement in which {@code @name} is a table. */
  private List<String> sql(String statement) {
    return strings(spark.sql(statement.replaceAll("@(\\w+)", "delta.`" + path("") + "/$1`")));
  }

  private static List<String> strings(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString("|")).sorted().toList();
  }

  private String ids(String table) throws IOException {
    return rows("db." + table).stream()
        .map(row -> Integer.valueOf(row.split("\\|", 2)[0]))
        .sorted()
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }

  private Path commitFile(String table, int version) {
    return Path.of(path(table), "_delta_log", String.format(Locale.ROOT, "%020d.json", version));
  }

  @Test
  void aRestoredTableTakesInAgainWhatItLostAndADeleteStands() throws IOException {
    arrive();
    arrive();
    arrive();
    sql("RESTORE @raw TO VERSION AS OF 0");
    sql("DELETE FROM @raw WHERE id = 1");
    write("rules.yaml", "expect_or_drop: {even: id % 2 = 0}");
    succeed();
    assertThat(ids("raw")).isEqualTo("2 4 6 8");
    assertThat(ids("bad")).isEqualTo("0 3 5 7");
    assertThat(ids("clean")).isEqualTo("2 4 6 8");
    assertThat(commits()).isEmpty();

    // Back across a rebuild, and by time, where the commit names no version.
    done(refresh());
    // Delta prints the time in the JVM's zone, and reads it back in the session's.
    spark.conf().set("spark.sql.session.timeZone", ZoneId.systemDefault().getId());
    Instant second = Files.getLastModifiedTime(commitFile("raw", 1)).toInstant();
    sql("RESTORE @raw TO TIMESTAMP AS OF '" + second.plusMillis(1) + "'");
    succeed();
    assertThat(ids("raw")).isEqualTo("1 2 4 5 6 8");
    assertThat(ids("clean")).isEqualTo("1 2 4 5 6 8");
  }

  @Test
  void upkeepRebuildsNothing() throws IOException {
    write("flows.yaml", FLOW + APPEND_ONLY);
    arrive();
    arrive();
    sql("OPTIMIZE @raw");
    sql("OPTIMIZE @clean");
    sql("VACUUM @clean RETAIN 0 HOURS");
    assertThat(commits()).isEmpty();
    assertThat(arrive()).hasSize(3).noneMatch(Commit::replaced);

    // Rows that silver lacks are now in one file with those that it has.
    write("flows.yaml", BRONZE + DDL + RULES);
    arrive();
    sql("OPTIMIZE @raw");
    assertThat(table("db.raw").files()).hasSize(1);
    write("flows.yaml", FLOW + APPEND_ONLY);
    assertThat(commits()).singleElement().matches(commit -> commit.rows() == 2);
    arrive();
    assertThat(ids("clean")).isEqualTo("1 2 4 5 7 8 10 11 13 14");

    // A run records upkeep before the log can forget it.
    sql("OPTIMIZE @raw");
    Path upkeep = commitFile("raw", (int) table("db.raw").version());
    Files.setLastModifiedTime(upkeep, FileTime.from(Instant.now().minus(Duration.ofDays(16))));
    assertThat(commits()).hasSize(2).allMatch(commit -> commit.rows() == 0 && !commit.replaced());
    assertThat(commits()).isEmpty();
  }

  @Test
  void theChangeFeedTellsOfAppendsAndRebuilds() throws IOException {
    arrive();
    sql("ALTER TABLE @clean SET TBLPROPERTIES (delta.enableChangeDataFeed = true)");
    assertThat(arrive()).noneMatch(Commit::replaced);
    write("silver.yaml", "{target_table: clean, select_exp: [id], where_clause: id > 4}");
    done(refresh());

    Dataset<Row> feed =
        spark
            .read()
            .format("delta")
            .option("readChangeFeed", true)
            .option("startingVersion", 2)
            .load(path("clean"));
    assertThat(strings(feed.select("_commit_version", "_change_type", "id")))
        .containsExactly(
            "2|insert|4",
            "2|insert|5",
            "3|delete|1",
            "3|delete|2",
            "3|delete|4",
            "3|delete|5",
            "3|insert|5");
    assertThat(table("db.clean").properties()).containsEntry("delta.enableChangeDataFeed", "true");
  }

  @Test
  void otherFeaturesThatSparkTurnsOnStopNoRun() throws IOException {
    arrive();
    sql(
        "ALTER TABLE @raw SET TBLPROPERTIES (delta.enableRowTracking = true,"
            + " delta.enableDeletionVectors = true, delta.enableInCommitTimestamps = true)");
    assertThat(arrive()).hasSize(3).noneMatch(Commit::replaced);
    done(refresh());
    arrive();

    assertThat(sql("SELECT sum(id), count(DISTINCT _metadata.row_id) FROM @raw"))
        .containsExactly("27|6");
  }

  @Test
  void aNotNullOfSparksIsEnforcedAlsoByARebuild() throws IOException {
    write("rules.yaml", "expect: {third: id % 3 != 0}");
    arrive();
    sql("REPLACE TABLE @clean (id INT NOT NULL) USING delta");
    arrive();
    write("in/null.csv", "id\nx\n");
    for (List<Outcome> outcomes : List.of(run(), refresh())) {
      assertThat(outcomes.getLast().message()).contains("NULL in column 'id'");
    }
    assertThat(ids("clean")).isEqualTo("0 1 2 3 4 5");
  }

  @Test
  void aVoidColumnIsNullAndAPartitionsTimeIsInTheRunsZone() throws IOException {
    spark.conf().set("spark.sql.session.timeZone", "America/New_York");
    spark.conf().set("spark.databricks.delta.write.utcTimestampPartitionValues", false);
    spark
        .sql(
            "SELECT 1 AS id, NULL AS v, named_struct('a', 2, 'b', NULL) AS s, timestamp'2024-07-01 12:00:00Z' AS at")
        .write()
        .format("delta")
        .partitionBy("at")
        .save(path("source"));
    assertThat(commitFile("source", 0)).content().contains("void", "2024-07-01 08:00:00");
    Path flows =
        write(
            "flows.yaml",
            """
            - data_flow_id: 1
              source_format: delta
              source_details: {source_database: db, source_table: source}
              bronze_database_dev: db
              bronze_table: raw
            """);
    Plan plan = Onboarding.plan(List.of(flows.toString()), settings(), Storage.local());
    done(run(plan, new RunOptions(Storage.local(), ZoneId.of("America/New_York"), 1, false)));

    assertThat(rows("db.raw")).containsExactly("1|null|{\"a\":2,\"b\":null}|2024-07-01 12:00:00Z");
  }
}
