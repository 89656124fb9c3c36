package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever the reads' sizes, the result is that of cutting the whole text line by line. */
class BlankTailTest {
  private static final List<String> PARTS = List.of("x", ",", " ", "\n", "\r\n", "\r", ",,\n");

  @Test
  void dropsAndCountsOnlyTheRowsAtTheEnd() throws IOException {
    Random random = new Random(7);
    for (int round = 0; round < 1_000; round++) {
      String text = randomText(random);
      List<String> lines = text.lines().toList();
      int filled = lines.size();
      while (filled > 0 && !lines.get(filled - 1).contains("x")) {
        filled--;
      }
      List<String> blanks = lines.subList(filled, lines.size());

      try (BlankTail two = open(text, random, "a", "b")) {
        String read = new String(two.readAllBytes(), UTF_8);
        assertThat(text).startsWith(read);
        long rows = blanks.stream().filter(line -> line.contains(",")).count();
        boolean marked = rows > 0 && (text.endsWith(",\n\n") || text.endsWith(" \n\n"));
        assertThat(read.lines().toList()).isEqualTo(marked ? lines : lines.subList(0, filled));
        assertThat(two.rowsAtEnd()).isEqualTo(marked ? 0 : rows);
      }
      try (BlankTail one = open(text, random, "a")) {
        assertThat(new String(one.readAllBytes(), UTF_8)).isEqualTo(text);
        assertThat(one.rowsAtEnd()).isEqualTo(blanks.size());
      }
    }
  }

  private static String randomText(Random random) {
    StringBuilder text = new StringBuilder();
    for (int parts = random.nextInt(12); parts > 0; parts--) {
      int times = random.nextInt(8) == 0 ? 8_185 + random.nextInt(16) : 1;
      text.repeat(PARTS.get(random.nextInt(PARTS.size())), times);
    }
    return text.toString();
  }

  private static BlankTail open(String text, Random random, String... names) {
    int most = 1 << random.nextInt(16);
    InputStream pieces =
        new ByteArrayInputStream(text.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            return super.read(bytes, offset, Math.min(length, most));
          }
        };
    Dialect dialect = new Dialect(',', '"', false);
    return new BlankTail(
        pieces, new Layout(dialect, List.of(names), List.of(), true, 0, 0, 0, List.of()));
  }
}
