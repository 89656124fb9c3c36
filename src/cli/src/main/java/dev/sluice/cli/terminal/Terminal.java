package dev.sluice.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A stream that a person reads, on a screen or later in a log. */
public final class Terminal {
  /** The width assumed for a log, and for a screen that does not tell its own. */
  public static final int DEFAULT_COLUMNS = 100;

  enum Style {
    BOLD(1),
    DIM(2),
    RED(31),
    YELLOW(33),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }
  }

  private final OutputStream out;
  private final boolean screen;
  private final int columns;
  private final boolean colored;
  private volatile @Nullable IOException failure;

  private Terminal(OutputStream out, boolean screen, int columns, boolean colored) {
    this.out = out;
    this.screen = screen;
    this.columns = columns;
    this.colored = colored;
  }

  /** A file or pipe, which gets no colour and nothing redrawn. */
  public static Terminal log(OutputStream out) {
    return new Terminal(out, false, DEFAULT_COLUMNS, false);
  }

  /** A screen of the given width. */
  public static Terminal screen(OutputStream out, int columns, boolean colored) {
    return new Terminal(out, true, columns, colored);
  }

  public boolean isScreen() {
    return screen;
  }

  /** Prints one line, escaped. */
  public void line(String text) {
    write(Printable.escape(text) + "\n");
  }

  /** Prints something that the user should know, though the run goes on. */
  public void note(String text) {
    write(styled(Style.YELLOW, "note: ") + Printable.escape(text) + "\n");
  }

  /** Prints why the run ended. */
  public void error(String text) {
    write(styled(Style.RED, "error: ") + Printable.escape(text) + "\n");
  }

  /** Prints the part of a text around a position, with a mark there. */
  public void pointAt(String text, int position) {
    int at = Math.min(position, text.length());
    int start = Math.max(0, at - columns / 2);
    String before = "  " + (start > 0 ? "…" : "") + Printable.escape(text.substring(start, at));
    String after = Printable.clip("▶" + text.substring(at), columns - Printable.width(before));
    write(before + styled(Style.RED, after) + "\n");
  }

  int columns() {
    return columns;
  }

  String styled(Style style, String safe) {
    return colored && !safe.isEmpty() ? "\033[" + style.code + "m" + safe + "\033[0m" : safe;
  }

  /** Writes text in which all data has been escaped. A failure does not stop the run. */
  synchronized void write(String safe) {
    try {
      out.write(safe.getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Throws if some text could not be written. */
  public void check() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }
}
