package dev.sluice.cli;

import static dev.sluice.cli.Launched.withHeap;
import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command with too little heap or temporary space, and small files that once needed more. */
@Tag("heavy")
class ShortageTest {
  @TempDir Path folder;

  private Path write(String name, int lines, IntFunction<String> line) throws IOException {
    return Files.write(folder.resolve(name), IntStream.range(0, lines).mapToObj(line).toList());
  }

  @Test
  void aListOfSixteenMillionEntriesInOnePageFitsASmallHeap() throws Exception {
    Path file = folder.resolve("lists.parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT (i %% 1000)::INT k, [i %% 100, i %% 8]::INT[] l FROM range(8000000) r(i)) TO '%s' (ROW_GROUP_SIZE 8000000)"
              .formatted(file));
    }
    List<String> lines = withHeap(160, "filter", file, "-w", "k = 5").lines();
    assertThat(lines).hasSize(8_001).containsOnly("k,l", "5,\"[5,5]\"");
  }

  @Test
  void recordsWithTwoOfTwoThousandKeysFitASmallHeap() throws Exception {
    Path file = write("rare.jsonl", 100_000, i -> "{\"id\":%d,\"k%d\":1}".formatted(i, i % 2_000));
    assertThat(withHeap(160, "filter", file, "-w", "k7 = 1", "--count").lines())
        .containsExactly("50");
  }

  @Test
  void runningOutOfMemoryBlamesWhatGrew() throws Exception {
    Path keys =
        write("keys.csv", 1_500_000, i -> i == 0 ? "name" : "a-rather-long-key-".repeat(3) + i);
    withHeap(128, "filter", CUSTOMERS, "--keys", keys, "--key", "name", "--count")
        .fails(1, "out of memory", "the keys in " + keys, "-Xmx1g");

    String huge = "{\"a\":[" + "0,".repeat(9_000_000) + "0]}";
    Path late = write("late.jsonl", 50_000, i -> i < 49_999 ? "{\"a\":[1]}" : huge);
    Run run = withHeap(200, "filter", late, "-o", folder.resolve("out.arrow"));
    run.fails(1, "out of memory", "a piece of " + late);
    assertThat(run.err()).doesNotContain("key");
  }

  @Test
  void aTemporaryFolderThatTakesNothingIsNamed() throws Exception {
    Path parquet = folder.resolve("customers.parquet");
    sluice("filter", CUSTOMERS, "-o", parquet).succeeds();
    // The first unpacks Snappy there, and the second holds its output back.
    Path guessed = write("guessed.csv", 1_500_000, i -> i == 0 ? "id" : "" + (1_000_000 + i));
    for (Path input : List.of(parquet, guessed)) {
      ProcessBuilder command = Launched.sluice("filter", input, "-w", "id > 1");
      command.command().add(1, "-Djava.io.tmpdir=" + folder);
      // A limit on the size of files stands in for a full disk.
      command.command().addAll(0, List.of("sh", "-c", "ulimit -f 16; exec \"$@\"", "sh"));
      Run.of(command.start()).fails(1, folder + ": cannot write to this temporary folder");
    }
  }
}
