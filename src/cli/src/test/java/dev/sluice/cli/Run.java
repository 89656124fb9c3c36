package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One run of the command. A leak fails it, as the command closes its allocator. */
record Run(int exitCode, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  static final Path EXAMPLES = ROOT.resolve("examples");
  static final Path CUSTOMERS = EXAMPLES.resolve("customers.csv");

  /** With both outputs going to pipes. */
  static Run sluice(Object... words) {
    return withInput("", words);
  }

  static Run withInput(String input, Object... words) {
    return run(input, Terminal::log, words);
  }

  static Run onScreen(int columns, Object... words) {
    return run("", stream -> Terminal.screen(stream, columns, false), words);
  }

  /** Waits for a process that writes little. */
  static Run of(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private static Run run(String input, Function<OutputStream, Terminal> terminal, Object... words) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int exitCode =
        Sluice.run(
            Arrays.stream(words).map(Object::toString).toList(),
            new Streams(in, out, terminal.apply(out), terminal.apply(err)));
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  Run succeeds() {
    assertThat(exitCode).as(err).isZero();
    return this;
  }

  List<String> lines() {
    return succeeds().out.lines().toList();
  }

  /** Asserts a short error that says these things, and no output. */
  void fails(int expectedCode, String... phrases) {
    assertThat(exitCode).as(err).isEqualTo(expectedCode);
    assertThat(err).startsWith("error: ").contains(phrases).doesNotContain("Exception");
    assertThat(err.lines()).hasSizeLessThanOrEqualTo(2);
    assertThat(out).isEmpty();
  }
}
