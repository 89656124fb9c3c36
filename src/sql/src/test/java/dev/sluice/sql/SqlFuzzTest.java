package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is refused with its position, or gives Spark's type and values. */
public class SqlFuzzTest {
  private static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");

  private static Oracle oracle;

  public static List<String> seeds() {
    List<String> written = Corpus.written();
    return Stream.of(
            Stream.iterate(0, i -> i < written.size(), i -> i + 23).map(written::get),
            Corpus.random(7, 100).stream(),
            Stream.of("f IN ()", "floor(i, ~198237745)"))
        .flatMap(seeds -> seeds)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsForSeed(String seed) {
    fuzzerTestOneInput(seed.getBytes(UTF_8));
  }

  @BeforeAll
  public static void fuzzerInitialize() {
    oracle = new Oracle();
  }

  @AfterAll
  static void stopSpark() {
    oracle.close();
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String sql = new String(input, UTF_8);
    if (oracle.isComparable(sql, ZONE)) {
      assertThat(oracle.differences(List.of(sql), ZONE)).isEmpty();
    }
  }
}
