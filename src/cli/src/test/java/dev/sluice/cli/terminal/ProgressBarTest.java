package dev.sluice.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private Instant now = Instant.EPOCH;

  @Test
  void aLongRunShowsItsShareAndIsWiped() {
    assertThat(after(30_000, Terminal.screen(out, 60, false), 1_000_000_000))
        .contains("█░", " 25%  250 MB  8 MB/s  1:30 left")
        .endsWith("\r\033[K");
  }

  @Test
  void anUnknownSizeShowsNoShare() {
    assertThat(after(2000, Terminal.screen(out, 60, false), -1))
        .contains("250 MB  125 MB/s")
        .doesNotContain("%");
  }

  @Test
  void aShortRunOrALogShowsNothing() {
    assertThat(after(100, Terminal.screen(out, 60, false), -1)).isEmpty();
    assertThat(after(30_000, Terminal.log(out), -1)).isEmpty();
  }

  private String after(long millis, Terminal terminal, long total) {
    try (var bar = new ProgressBar(terminal, () -> now)) {
      now = now.plusMillis(millis);
      bar.update(250_000_000, total);
    }
    return out.toString(UTF_8);
  }
}
