package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A warehouse that two runs of 0.1.0 wrote, with records of format 1, stays usable. The fixture is
 * never written again.
 */
class ReleasedWarehouseTest extends PipelineTestBase {
  @BeforeEach
  void copyFixture() throws IOException {
    Path from = Path.of("src/test/resources/written-by-0.1.0");
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(from.relativize(file)));
      }
    }
  }

  @Test
  void itOpensWholeAndIsUpToDate() throws IOException {
    assertThat(succeed()).allSatisfy(outcome -> assertThat(outcome.commits()).isEmpty());
    assertThat(table("db.raw").recorded("sluice.intake").orElseThrow()).contains("\"format\":1");
    assertThat(rows("db.raw")).containsExactly("1|null", "2|null", "4|null", "5|null");
    assertThat(rows("db.bad")).containsExactly("0|null|[\"third\"]", "3|null|[\"third\"]");
    assertThat(rows("db.clean")).containsExactly("1|1", "2|0", "4|0", "5|1");
  }

  @Test
  void laterRunsAddJustWhatIsNew() throws IOException {
    Files.delete(folder.resolve("in/0.csv"));
    for (int id : List.of(6, 9)) {
      write("in/" + id + ".csv", "id\n" + id + "\n" + (id + 1) + "\n");
      assertThat(succeed())
          .flatExtracting(Outcome::commits)
          .hasSize(3)
          .allMatch(commit -> !commit.replaced() && commit.files() == 1);
    }
    assertThat(table("db.raw").recorded("sluice.intake").orElseThrow()).contains("\"format\":2");
    assertThat(rows("db.raw")).hasSize(6);
    assertThat(rows("db.bad")).hasSize(4);
    assertThat(rows("db.clean")).containsExactly("10|0", "1|1", "2|0", "4|0", "5|1", "7|1");
    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(this::refresh)
        .withMessageContaining("0.csv, now gone");
  }

  @Test
  void aFileThatChangedSinceIsNoticed() throws IOException {
    write("in/1.csv", "id\n3\n4\n8\n");
    assertThat(run().getFirst().message()).contains("1.csv changed after db.raw took it in");
  }

  @Test
  void aRunThatWasKilledBetweenTheTablesIsCompletedUnderNewRules() throws IOException {
    for (String name :
        List.of(
            "raw/%s.json", "raw/%s.checkpoint.parquet", "raw/_last_checkpoint", "clean/%s.json")) {
      Files.delete(
          warehouse()
              .resolve("db")
              .resolve(name.replace("/", "/_delta_log/").replace("%s", "00000000000000000001")));
    }
    write("rules.yaml", "expect_or_drop: {four: id != 4}");
    succeed();

    assertThat(rows("db.raw")).containsExactly("1|null", "2|null", "3|null", "5|null");
    assertThat(rows("db.bad")).containsExactly("0|null|[\"third\"]", "4|null|[\"four\"]");
  }
}
