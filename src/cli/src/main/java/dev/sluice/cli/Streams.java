package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * The standard streams of one run.
 *
 * @param out standard output, for data
 * @param outText the same stream, for what a person reads
 */
record Streams(InputStream in, OutputStream out, Terminal outText, Terminal err) {
  /** The path that stands for standard input or output. */
  static final String DASH = "-";

  /** This process's streams. */
  static Streams standard() {
    var out = new StandardOutput();
    return new Streams(
        new FileInputStream(FileDescriptor.in),
        out,
        terminal(out, "sluice.stdout.columns"),
        terminal(new FileOutputStream(FileDescriptor.err), "sluice.stderr.columns"));
  }

  /** Writes the command's own text to standard output. */
  void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
    out.flush();
  }

  /** The launcher sets the property only for a stream that is a screen. */
  private static Terminal terminal(OutputStream out, String columnsProperty) {
    if (System.getProperty(columnsProperty) == null) {
      return Terminal.log(out);
    }
    int columns = Integer.getInteger(columnsProperty, 0);
    boolean colored =
        System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(System.getenv("TERM"));
    return Terminal.screen(out, columns > 0 ? columns : Terminal.DEFAULT_COLUMNS, colored);
  }
}
