package dev.sluice.cli.terminal;

import dev.sluice.cli.terminal.Terminal.Style;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** One line on a screen that follows a long run, and is wiped when the run ends. */
public final class ProgressBar implements AutoCloseable {
  /** A run that ends sooner shows no bar, as it would only flicker. */
  private static final Duration DELAY = Duration.ofMillis(700);

  private static final Duration INTERVAL = Duration.ofMillis(100);
  private static final int MAX_WIDTH = 40;
  private static final long MEGABYTE = 1_000_000;
  private static final String WIPE_LINE = "\r\033[K";

  private final Terminal terminal;
  private final InstantSource clock;
  private final Instant start;
  private Instant nextDraw;
  private boolean drawn;

  public ProgressBar(Terminal terminal, InstantSource clock) {
    this.terminal = terminal;
    this.clock = clock;
    start = clock.instant();
    nextDraw = start.plus(DELAY);
  }

  /** Tells how many bytes have been read, of a total that is negative if unknown. */
  public synchronized void update(long done, long total) {
    Instant now = clock.instant();
    if (!terminal.isScreen() || now.isBefore(nextDraw)) {
      return;
    }
    nextDraw = now.plus(INTERVAL);
    if (!drawn) {
      drawn = true;
      // Ctrl-C skips close, and would leave the bar in front of the prompt.
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }
    double seconds = Duration.between(start, now).toMillis() / 1000.0;
    String read = Printable.count(done / MEGABYTE) + " MB";
    String speed = Printable.count(Math.round(done / seconds / MEGABYTE)) + " MB/s";
    if (total <= 0 || done <= 0) {
      terminal.write(WIPE_LINE + read + "  " + speed);
      return;
    }
    double share = Math.min(1, (double) done / total);
    long left = Math.round(seconds * (1 - share) / share);
    String figures =
        "%3d%%  %s  %s  %d:%02d left"
            .formatted((int) (100 * share), read, speed, left / 60, left % 60);
    // A line that wraps cannot be redrawn in place.
    int room = terminal.columns() - 2;
    int width = Math.clamp(room - figures.length(), 0, MAX_WIDTH);
    int filled = (int) (share * width);
    terminal.write(
        WIPE_LINE
            + terminal.styled(Style.CYAN, "█".repeat(filled))
            + terminal.styled(Style.DIM, "░".repeat(width - filled))
            + " "
            + Printable.clip(figures, room));
  }

  @Override
  public synchronized void close() {
    nextDraw = Instant.MAX;
    if (drawn) {
      terminal.write(WIPE_LINE);
      drawn = false;
    }
  }
}
