package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.ROOT;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sluice run}, and Delta tables in {@code sluice filter}. */
class PipelineCommandTest {
  private static final Path EXAMPLE = EXAMPLES.resolve("pipeline/onboarding.yaml");

  @TempDir Path folder;

  private Run run(Path onboarding, Object... more) {
    Stream<Object> words =
        Stream.of("run", onboarding, "--env", "dev", "--warehouse", folder.resolve("w"));
    return sluice(Stream.concat(words, Stream.of(more)).toArray());
  }

  @Test
  void theExampleGivesItsTablesCountsAndMetrics() throws IOException {
    Path metrics = folder.resolve("metrics.json");

    Run run = run(EXAMPLE, "--metrics", metrics).succeeds();

    assertThat(run.err())
        .contains("created with 10 rows from 2 files", "Kept 5 of 10 rows")
        .containsPattern("positive_quantity +expect_or_drop +10 +2");
    assertThat(
            sluice("filter", folder.resolve("w/shop_silver/large_orders"), "--select", "order_id")
                .lines())
        .containsExactly("order_id", "1002", "1004", "1009", "1010");
    JsonNode tables = new ObjectMapper().readTree(metrics.toFile()).get("tables");
    assertThat(tables.at("/0/expectations/2/failed_count").asInt()).isEqualTo(2);
    assertThat(tables.at("/0/quarantine/rows_written").asInt()).isEqualTo(3);
    assertThat(tables.at("/1/waterfall/filters/1/null_count").asInt()).isEqualTo(1);
    assertThat(run(EXAMPLE).err().lines()).hasSize(3).allMatch(line -> line.endsWith("up to date"));
  }

  @Test
  void aDryRunPrintsThePlanAndWritesNothing() {
    Run run = run(EXAMPLE, "--dry-run", "--metrics", folder.resolve("m.json")).succeeds();

    assertThat(run.out()).contains("would be created from 2 files", "partitioned by country");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aClusterThatCannotBeUsedIsExplained() throws Exception {
    run(EXAMPLE, "--master", "head:7077").fails(2, "spark://HOST:PORT");
    run(EXAMPLE, "--spark-conf", "a=b").fails(2, "needs --master");
    run(EXAMPLE, "--master", "local", "--spark-conf", "a").fails(2, "KEY=VALUE");

    ProcessBuilder command =
        Launched.sluice("run", EXAMPLE, "--env", "dev", "--warehouse", folder, "--master", "local");
    command.environment().put("SPARK_HOME", folder.toString());
    Run.of(command.start()).fails(2, "Spark 4.2", folder + "/bin/spark-submit", "SPARK_HOME");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void eachKindOfFailureHasItsExitCode() throws IOException {
    Path landing = Files.createDirectory(folder.resolve("landing"));
    String mapping = "landing/orders=" + landing;

    run(EXAMPLE, "--group", "shpo").fails(2, "did you mean shop?");
    run(EXAMPLE, "--map-path", "landing").fails(2, "FROM=TO");
    run(EXAMPLE, "--metrics", EXAMPLE).fails(2, "also an input");
    sluice("run", EXAMPLE).fails(2, "--env");
    Files.writeString(landing.resolve("a.csv"), "order_id\n\"1\n");
    run(EXAMPLE, "-q", "--map-path", mapping).fails(1, "a.csv, line 2");
    Files.writeString(landing.resolve("a.csv"), "order_id\nx\n");
    run(EXAMPLE, "-q", "--map-path", mapping).fails(3, "flow orders", "line 2", "has_id");
  }

  @Test
  void aDeltaTableIsAnOutputAnInputAndAFileOfKeys() {
    Path table = folder.resolve("adults");
    var adults = sluice("filter", CUSTOMERS, "-w", "age > 18", "--select", "id,region").lines();

    sluice("filter", CUSTOMERS, "-o", table, "--to", "delta").succeeds();
    sluice("filter", CUSTOMERS, "-w", "age > 18", "-o", table, "--partition-by", "region")
        .succeeds();

    assertThat(sluice("filter", table, "--select", "id,region").lines())
        .containsExactlyInAnyOrderElementsOf(adults);
    assertThat(
            sluice("filter", CUSTOMERS, "--keys", table, "--key", "id", "--select", "id,region")
                .lines())
        .isEqualTo(adults);
    sluice("filter", table, "-o", table).fails(2, "also an input");
    sluice("filter", folder).fails(2, "adults/ is a Delta table");
    sluice("filter", CUSTOMERS, "--to", "delta").fails(2, "-o FOLDER");
    sluice("filter", CUSTOMERS, "--from", "delta").fails(1, "no Delta table");
  }

  @Test
  void everyJobOfTheRehearsalRuns() {
    Rehearsal.deltaJobs(EXAMPLES.toString(), folder.toString())
        .forEach(job -> sluice(job.toArray()).succeeds());

    assertThat(folder.resolve("adults/_delta_log")).isDirectory();
  }

  @Test
  void theManualNamesEveryOption() throws IOException {
    assertThat(Files.readString(ROOT.resolve("docs/pipelines.md")))
        .contains(new RunCommand().usage().flags().stream().map(Flag::toString).toList());
  }
}
