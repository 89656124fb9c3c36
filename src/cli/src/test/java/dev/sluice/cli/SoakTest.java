package dev.sluice.cli;

import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.sluice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Step;
import dev.sluice.formats.Inputs;
import dev.sluice.sql.SparkSql;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/**
 * One JVM does ever new jobs, good and bad, as a host of the libraries would, and keeps nothing of
 * them. {@code -Dsluice.soak.rounds} makes it as long as you like.
 */
@Tag("heavy")
@EnabledOnOs(OS.LINUX)
class SoakTest {
  private static final int ROUNDS = Integer.getInteger("sluice.soak.rounds", 40);
  private static final int ROWS = 40_000;
  private static final List<String> FORMATS =
      List.of("csv", "csv.gz", "jsonl", "parquet", "arrow", "arrows");

  @TempDir Path folder;

  private record Holdings(long heap, int threads, int files) {}

  @Test
  void heapThreadsFilesAndMappingsStayFlat() throws IOException {
    Files.writeString(
        folder.resolve("rows.csv"),
        IntStream.range(0, ROWS)
            .mapToObj(id -> id + ",name " + id % 1000 + "," + id % 90 + "\n")
            .collect(joining("", "id,name,age\n", "")));
    for (String format : FORMATS) {
      sluice("filter", folder.resolve("rows.csv"), "-o", input(format)).succeeds();
    }
    sluice("filter", folder.resolve("rows.csv"), "--to=delta", "-o", input("delta")).succeeds();

    int quarter = ROUNDS / 4;
    Holdings warm = work(0, quarter);
    for (int first = quarter; first < ROUNDS; first += quarter) {
      Holdings now = work(first, first + quarter);
      assertThat(now.heap()).isLessThan(warm.heap() + (8 << 20));
      assertThat(now.threads()).isLessThanOrEqualTo(warm.threads() + 4);
      assertThat(now.files()).isLessThanOrEqualTo(warm.files());
    }
  }

  private Holdings work(int firstRound, int endRound) throws IOException {
    for (int round = firstRound; round < endRound; round++) {
      int limit = 1 + round * 977 % (ROWS - 1);
      runCommands(round, limit);
      runLibrary(limit);
    }
    // A mapping goes a little after the collection that finds it unreachable.
    for (int tries = 0; tries == 0 || (tries < 100 && !mappings().isEmpty()); tries++) {
      System.gc();
      LockSupport.parkNanos(50_000_000);
    }
    assertThat(mappings()).isEmpty();
    return new Holdings(
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        openFiles());
  }

  private List<String> mappings() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains(folder.toString()))
        .toList();
  }

  /** Counts the open files but jars, which are opened as classes are first needed. */
  private static int openFiles() throws IOException {
    int count = 0;
    for (var descriptor : new File("/proc/self/fd").listFiles()) {
      count += descriptor.getCanonicalPath().endsWith(".jar") ? 0 : 1;
    }
    return count;
  }

  private void runCommands(int round, int limit) {
    Path input = input(FORMATS.get(round % FORMATS.size()));
    Path output = folder.resolve("out." + FORMATS.get(round / FORMATS.size() % FORMATS.size()));
    String below = "id < " + limit;
    sluice("filter", input, "-w", below, "-o", output, "--report", folder.resolve("why.html"))
        .succeeds();
    assertThat(sluice("filter", input("delta"), "--keys", output, "--key=id", "--count").lines())
        .containsExactly(Integer.toString(limit));
    sluice("filter", input, "--sql", "1 / (id - " + limit + ") > 0", "-o", output).fails(1, "zero");
    sluice("filter", input, "-w", "column" + round + " > 1").fails(2, "unknown column");
    Path flows = EXAMPLES.resolve("pipeline/onboarding.yaml");
    sluice("run", flows, "--env=dev", "--warehouse", folder.resolve("warehouse")).succeeds();
  }

  private void runLibrary(int limit) throws IOException {
    Filter filter =
        Filter.of(
                Step.keys("id", KeySet.of(RoaringBitmap.bitmapOfRange(0, limit))),
                SparkSql.step("name rlike '^name|" + limit + "' AND age + " + limit + " > 0"))
            .withThreads(3);
    try (var allocator = new RootAllocator();
        var source = new Inputs(allocator).reader(input("arrow").toString());
        var kept = filter.stream(source, allocator)) {
      int rows = 0;
      while (kept.loadNextBatch()) {
        rows += kept.getVectorSchemaRoot().getRowCount();
      }
      assertThat(rows).isEqualTo(limit);
    }
  }

  private Path input(String format) {
    return folder.resolve("in." + format);
  }
}
