package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.delta.DeltaWriter;
import dev.sluice.delta.TableDefinition;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nothing is lost and nothing comes twice. */
class ExactlyOnceTest extends PipelineTestBase {
  private static final String FLOW =
      BRONZE + DDL + RULES + SILVER + "  silver_partition_columns: odd\n";

  private int fileCount;

  /** Stands for the end of the process: once it is thrown, nothing more is changed. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  @BeforeEach
  void files() throws IOException {
    write("flows.yaml", FLOW);
    write("schema.ddl", "id INT");
    write("rules.yaml", "expect_or_drop: {third: id % 3 != 0}");
    write("silver.yaml", "{target_table: clean, select_exp: [id, id % 2 AS odd]}");
    arrive();
  }

  /** A file with the next three ids. */
  private Path arrive() throws IOException {
    int first = 3 * fileCount;
    return write(
        "in/%d.csv".formatted(fileCount++),
        "id\n%d\n%d\n%d\n".formatted(first, first + 1, first + 2));
  }

  private void assertEveryRowIsThereOnce() throws IOException {
    List<String> raw = new ArrayList<>();
    List<String> bad = new ArrayList<>();
    List<String> clean = new ArrayList<>();
    for (int id = 0; id < 3 * fileCount; id++) {
      if (id % 3 == 0) {
        bad.add(id + "|null|[\"third\"]");
      } else {
        raw.add(id + "|null");
        clean.add(id + "|" + id % 2);
      }
    }
    assertThat(rows("db.raw")).containsExactlyInAnyOrderElementsOf(raw);
    assertThat(rows("db.bad")).containsExactlyInAnyOrderElementsOf(bad);
    assertThat(rows("db.clean")).containsExactlyInAnyOrderElementsOf(clean);
  }

  private static List<Commit> commits(List<Outcome> outcomes) {
    return outcomes.stream().flatMap(outcome -> outcome.commits().stream()).toList();
  }

  @Test
  void aRunAddsJustWhatIsNew() throws IOException {
    succeed();
    assertThat(commits(succeed())).isEmpty();
    Files.setLastModifiedTime(folder.resolve("in/0.csv"), FileTime.fromMillis(0));
    assertThat(commits(succeed())).isEmpty();
    Files.delete(folder.resolve("in/0.csv"));
    arrive();

    assertThat(commits(succeed())).hasSize(3).allMatch(c -> !c.replaced() && c.files() == 1);
    assertEveryRowIsThereOnce();
  }

  @Test
  void aChangedRuleRebuildsSilverAndLeavesBronze() throws IOException {
    succeed();
    write(
        "silver.yaml",
        "{target_table: clean, select_exp: [id * 10 AS big, 1 AS odd], where_clause: id > 1}");
    write("rules.yaml", "expect_or_drop: {small: id < 0}");

    List<Outcome> outcomes = succeed();

    assertThat(rows("db.clean")).containsExactly("20|1");
    assertThat(rows("db.raw")).hasSize(2);
    assertThat(outcomes.getFirst().notes()).singleElement().asString().contains("--full-refresh");
    done(refresh());
    assertThat(rows("db.raw")).isEmpty();
    assertThat(rows("db.clean")).isEmpty();
    assertThat(rows("db.bad")).hasSize(3);
  }

  @Test
  void rulesThatReadTheClockAreAppliedAgainEachTime() throws IOException {
    write("silver.yaml", "{target_table: clean, select_exp: [id, year(now()) > 0 AS odd]}");
    succeed();

    assertThat(commits(succeed())).singleElement().matches(Commit::replaced);
    assertThat(rows("db.clean")).containsExactly("1|true", "2|true");
  }

  @Test
  void aChangedFileIsReportedUntilItIsDealtWith() throws IOException {
    succeed();
    for (String text : List.of("", "id\n0\n1\n2\n4\n", "id\n0\n1\n5\n")) {
      Files.setLastModifiedTime(write("in/0.csv", text), FileTime.fromMillis(0));

      Outcome outcome = run().getFirst();

      assertThat(outcome.status()).isEqualTo(Status.FAILED);
      assertThat(outcome.message()).contains("0.csv changed after db.raw took it in");
    }
    assertEveryRowIsThereOnce();
    done(refresh());
    assertThat(rows("db.clean")).containsExactly("1|1", "5|1");
  }

  @Test
  void aFileThatGrowsWhileItIsReadIsNotTakenIn() throws IOException {
    Storage growing = new WatchedStorage(_ -> write("in/0.csv", "id\n0\n1\n2\n\n"));

    assertThat(run(settings(), growing, false).getFirst().message())
        .contains("while it was being read");
    succeed();
    assertEveryRowIsThereOnce();
  }

  @Test
  void aFullRefreshThatWouldLoseRowsIsRefused() throws IOException {
    succeed();
    write("flows.yaml", FLOW + "  silver_table_properties: {pipelines.reset.allowed: false}\n");
    Files.delete(folder.resolve("in/0.csv"));

    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(this::refresh)
        .withMessageContainingAll("0.csv, now gone", "pipelines.reset.allowed");
    assertEveryRowIsThereOnce();
  }

  @Test
  void aChangeThatWouldDoubleOrRetypeRowsIsRefused() throws IOException {
    succeed();
    write("schema.ddl", "id STRING");
    assertThat(faults()).singleElement().asString().contains("INT in the table, not STRING");
    write("schema.ddl", "id INT");
    write("flows.yaml", FLOW.replace("id: 1", "id: 2"));
    assertThat(faults()).allMatch(fault -> fault.contains("was made by flow 1"));
    Files.move(folder.resolve("in"), Files.createDirectory(folder.resolve("all")).resolve("in"));
    write("flows.yaml", FLOW.replace(": in", ": all"));
    assertThat(faults()).singleElement().asString().contains("twice");

    write("flows.yaml", FLOW.replace(": in", ": all/in"));
    assertThat(commits(succeed())).isEmpty();
  }

  @Test
  void aTableOfAnotherMakerOrANewerRecordIsLeftAlone() throws IOException {
    var definition = new TableDefinition(SparkSql.schema("id INT"), null, List.of(), Map.of());
    for (String name : List.of("clean", "raw")) {
      String path = warehouse().resolve("db").resolve(name).toString();
      try (DeltaWriter writer = DeltaWriter.create(Storage.local(), path, definition, allocator)) {
        writer.record(name.equals("raw") ? "sluice.intake" : "other", "{\"format\": 3}");
        writer.publish();
      }
    }
    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(this::refresh)
        .withMessageContaining("was not made by sluice run");

    write("flows.yaml", BRONZE);
    assertThat(run().getFirst().message()).contains("format 3");
    assertThat(table("db.raw").version()).isZero();
  }

  @Test
  void aRunThatIsKilledAtAnyChangeIsCompletedByTheNext() throws IOException {
    Random random = new Random(11);
    int kills = 0;
    for (int round = 0; round < 12; round++) {
      for (int tries = 0; tries < 3; tries++) {
        AtomicInteger left = new AtomicInteger(random.nextInt(22));
        Storage dying =
            new WatchedStorage(
                _ -> {
                  if (left.getAndDecrement() <= 0) {
                    throw new Killed();
                  }
                });
        try {
          run(settings(), dying, round % 4 == 3);
        } catch (Killed _) {
          kills++;
        }
        if (random.nextBoolean()) {
          arrive();
        }
      }
      succeed();
      assertEveryRowIsThereOnce();
      arrive();
    }
    assertThat(kills).isGreaterThan(20);
  }

  /** Runs until the quarantine table has its commit, and the main one is about to. */
  private void killBetweenTheTables(boolean fullRefresh) {
    Storage dying =
        new WatchedStorage(
            path -> {
              if (path.contains("raw/_delta_log")) {
                throw new Killed();
              }
            });
    assertThatExceptionOfType(Killed.class).isThrownBy(() -> run(settings(), dying, fullRefresh));
  }

  private List<String> ids(String table) throws IOException {
    return rows(table).stream().map(row -> row.substring(0, row.indexOf('|'))).toList();
  }

  @Test
  void rulesThatChangeAfterAKillJudgeBothTablesAlike() throws IOException {
    killBetweenTheTables(false);
    write("rules.yaml", "expect_or_drop: {one: id != 1}");
    succeed();
    for (int kill = 0; kill < 2; kill++) {
      arrive();
      killBetweenTheTables(false);
    }
    assertThat(ids("db.bad")).containsExactly("1");
    write("rules.yaml", "expect_or_drop: {even: id % 2 = 0}");
    killBetweenTheTables(false);
    assertThat(ids("db.bad")).containsExactly("1", "3", "5", "7");
    write("rules.yaml", "expect_or_drop: {odd: id % 2 = 1}");
    succeed();

    assertThat(ids("db.raw")).containsExactly("0", "2", "3", "5", "7");
    assertThat(ids("db.bad")).containsExactly("1", "4", "6", "8");
    assertThat(commits(succeed())).isEmpty();
  }

  @Test
  void aQuarantineTableThatCannotGiveRowsBackWaitsForItsOldRules() throws IOException {
    write("flows.yaml", FLOW + "  bronze_quarantine_table_properties: {delta.appendOnly: true}\n");
    killBetweenTheTables(false);
    String old = Files.readString(folder.resolve("rules.yaml"));
    write("rules.yaml", "expect_or_drop: {one: id != 1}");
    assertThat(faults()).singleElement().asString().contains("Run once with those rules");
    write("rules.yaml", old);
    succeed();
    assertEveryRowIsThereOnce();
  }

  @Test
  void aRefreshUnderNewRulesThatIsKilledBetweenTheTablesIsCompleted() throws IOException {
    succeed();
    write("rules.yaml", "expect_or_drop: {one: id != 1}");
    killBetweenTheTables(true);
    succeed();

    assertThat(ids("db.raw")).containsExactly("0", "2");
    assertThat(ids("db.bad")).containsExactly("1");
    assertThat(commits(succeed())).isEmpty();
  }

  @Test
  void aChangeThatKeepsAFilesSizeAndTimeIsNoticed() throws IOException {
    succeed();
    FileTime time = Files.getLastModifiedTime(folder.resolve("in/0.csv"));
    Files.setLastModifiedTime(write("in/0.csv", "id\n0\n1\n5\n"), time);
    assertThat(run().getFirst().message()).contains("0.csv changed after db.raw took it in");
    Files.setLastModifiedTime(write("in/0.csv", "id\n0\n1\n2\n"), time);
    assertThat(commits(succeed())).isEmpty();
  }

  @Test
  void aRunThatIsOvertakenAtAnyChangePlansAgain() throws IOException {
    for (int moment = 0; moment < 21; moment += 2) {
      AtomicInteger left = new AtomicInteger(moment);
      Storage overtaken =
          new WatchedStorage(
              _ -> {
                if (left.getAndDecrement() == 0) {
                  arrive();
                  succeed();
                }
              });

      done(run(settings(), overtaken, false));

      assertThat(left.get()).isNegative();
      assertEveryRowIsThereOnce();
      arrive();
    }
  }

  @Test
  void runsThatStartTogetherTakeEachFileInOnce() throws Exception {
    Callable<List<Outcome>> run = this::succeed;
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int round = 0; round < 5; round++) {
        for (Future<List<Outcome>> ended : threads.invokeAll(List.of(run, run, run))) {
          ended.get();
        }
        assertEveryRowIsThereOnce();
        assertThat(table("db.raw").version()).isEqualTo(round);
        arrive();
      }
    }
  }
}
