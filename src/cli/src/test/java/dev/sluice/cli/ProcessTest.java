package dev.sluice.cli;

import static dev.sluice.cli.Launched.sluice;
import static dev.sluice.cli.Run.CUSTOMERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own can show, in a JVM that has the launcher's flags. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class ProcessTest {
  private static final String MANY_ROWS = "id,word\n" + "1234,something\n".repeat(700_000);

  @TempDir Path folder;

  @Test
  void theVectorPathIsThereWithoutAWarning() throws Exception {
    Run run = Run.of(sluice("--version").start());

    assertThat(run.succeeds().out()).startsWith("sluice ").contains("vector path");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void aClosedPipeEndsQuietly() throws Exception {
    Process process = sluice("filter", largeInput(), "-w", "id > 5").start();

    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("id,word");
    process.getInputStream().close();

    assertThat(process.getErrorStream().readAllBytes()).isEmpty();
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void aClosedPipeIsAnErrorIfItCostsAFile() throws Exception {
    Path waterfall = folder.resolve("waterfall.json");
    Process process = sluice("filter", largeInput(), "--waterfall", waterfall).start();

    process.getInputStream().close();

    assertThat(process.errorReader(UTF_8).readLine())
        .contains("nothing was written to " + waterfall);
    assertThat(process.waitFor()).isOne();
    assertThat(waterfall).doesNotExist();
  }

  @Test
  void appendingToAnInputIsRefused() throws Exception {
    Path input = Files.copy(CUSTOMERS, folder.resolve("input.csv"));

    Run.of(
            sluice("filter", input)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(input.toFile()))
                .start())
        .fails(2, "input");

    assertThat(input).hasSameBinaryContentAs(CUSTOMERS);
  }

  @Test
  void aSignalLeavesTheOldOutputsAndNoDrafts() throws Exception {
    Path kept = Files.writeString(folder.resolve("kept.csv"), "old");
    Path report = Files.writeString(folder.resolve("report.html"), "old");
    Process process = sluice("filter", "-", "-w", "id > 5", "-o", kept, "--report", report).start();
    // This returns once most has been read, and leaves the command waiting for more.
    process.getOutputStream().write(MANY_ROWS.getBytes(UTF_8));

    process.toHandle().destroy();

    Run run = Run.of(process);
    assertThat(run.exitCode()).isEqualTo(128 + 15);
    assertThat(run.err()).isEmpty();
    assertThat(List.of(kept, report)).allSatisfy(file -> assertThat(file).hasContent("old"));
    assertThat(folder.toFile().list()).hasSize(2);
  }

  /** The JVM treats Ctrl-C alike, but a test that runs in the background inherits it ignored. */
  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "delta"})
  void aSignalInTheMidstOfWritingLeavesNothing(String format) throws Exception {
    Path rows = folder.resolve("rows.arrows");
    Run.sluice("filter", largeInput(), "-o", rows).succeeds();
    Path outputs = Files.createDirectory(folder.resolve("outputs"));
    Process process =
        sluice("filter", "-", "--from=arrows", "--to", format, "-o", outputs.resolve("kept"))
            .start();
    // Without its end marker, the stream leaves the command waiting for more.
    byte[] stream = Files.readAllBytes(rows);
    process.getOutputStream().write(stream, 0, stream.length - 8);

    process.toHandle().destroy();

    Run run = Run.of(process);
    assertThat(run.exitCode()).isEqualTo(128 + 15);
    assertThat(run.err()).isEmpty();
    try (var left = Files.walk(outputs)) {
      assertThat(left.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @Test
  void aWriteThatFailsLeavesEveryOldOutput() throws Exception {
    Path kept = Files.writeString(folder.resolve("kept.csv"), "old");
    Path report = Files.writeString(folder.resolve("report.html"), "old");
    ProcessBuilder builder =
        sluice("filter", CUSTOMERS, "-w", "id = 1", "-o", kept, "--report", report);
    // A limit on file size stands in for a disk that has room for the rows but not the report.
    builder.command().addAll(0, List.of("sh", "-c", "ulimit -f 2 && exec \"$@\"", "sh"));

    Run.of(builder.start()).fails(1, "cannot write " + report);

    assertThat(List.of(kept, report)).allSatisfy(file -> assertThat(file).hasContent("old"));
    assertThat(folder.toFile().list()).hasSize(2);
  }

  private Path largeInput() throws IOException {
    return Files.writeString(folder.resolve("large.csv"), MANY_ROWS);
  }
}
