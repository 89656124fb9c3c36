package dev.sluice.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrintableTest {
  @ParameterizedTest
  @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "東京都, 6, 東京都", "東京都, 4, 東…", "😀😀😀, 5, 😀😀…"})
  void clipsByCells(String text, int width, String clipped) {
    assertThat(Printable.clip(text, width)).isEqualTo(clipped);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0%",
    "1, 3, 33.3%",
    "1, 50, 2%",
    "1, 9999, <0.1%",
    "9998, 9999, >99.9%",
    "7, 7, 100%"
  })
  void neverRoundsAShareToNoneOrAll(long part, long whole, String percent) {
    assertThat(Printable.percent(part, whole)).isEqualTo(percent);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 999, 1000, 123_456, Long.MAX_VALUE})
  void separatesThousands(long count) {
    assertThat(Printable.count(count)).isEqualTo(String.format(Locale.ROOT, "%,d", count));
  }
}
