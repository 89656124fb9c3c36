package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.InvalidStepException;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is refused with its position, or gives Spark's type and values. */
public class SqlFuzzTest {
  private static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");

  /** The clock moves between the two engines, and Spark has no bound on what these may make. */
  private static final Pattern NOT_COMPARED =
      Pattern.compile(
          "(?is)current_|curdate|now|unix_timestamp\\W*\\)|(repeat|space|pad)\\W.*(\\d{4}|\\b[a-z]\\W*\\))");

  private static Oracle oracle;

  public static List<String> seeds() {
    List<String> written = Corpus.written();
    return Stream.concat(
            Stream.iterate(0, i -> i < written.size(), i -> i + 23).map(written::get),
            Corpus.random(7, 100).stream())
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
    try {
      var _ = SparkSql.projection(List.of(sql), ZONE).bind(oracle.schema());
    } catch (InvalidStepException e) {
      assertThat(e.position()).isBetween(-1, sql.length());
      assertThat(e.reason()).isNotBlank().isNotEqualTo("null").doesNotContain("Exception");
      return;
    }
    Syntax.Named item = Grammar.expression(sql);
    if (item.alias() == null
        && !(item.expression() instanceof Syntax.Star)
        && !NOT_COMPARED.matcher(sql).find()) {
      assertThat(oracle.differences(List.of(sql), ZONE)).isEmpty();
    }
  }
}
