package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sluice against Spark itself. {@code -Dsluice.seed=N} tries other random expressions. */
class SparkOracleTest {
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final ZoneId DAYLIGHT_SAVING = ZoneId.of("America/Los_Angeles");
  private static final long SEED = Long.getLong("sluice.seed", 1);

  private static Oracle oracle;

  @BeforeAll
  static void startSpark() {
    oracle = new Oracle();
  }

  @AfterAll
  static void stopSpark() {
    oracle.close();
  }

  @Test
  @Tag("kernels")
  void writtenExpressionsAgree() {
    assertThat(oracle.differences(Corpus.written(), DAYLIGHT_SAVING)).isEmpty();
  }

  @Test
  void rangesOfTimestampsAgreeInAFixedZone() {
    List<String> periods =
        Corpus.written().stream().filter(sql -> sql.matches("(year|date|to_date)\\(.*")).toList();
    assertThat(periods).hasSizeGreaterThan(100);
    assertThat(oracle.differences(periods, ZoneId.of("+05:30"))).isEmpty();
  }

  @Test
  void aConstantThatFailsWithinAnOperandAgrees() {
    List<String> spoilt =
        Corpus.spoilt().stream().filter(sql -> oracle.isComparable(sql, UTC)).toList();
    assertThat(spoilt).hasSizeGreaterThan(20);
    assertThat(oracle.differences(spoilt, UTC)).isEmpty();
  }

  @Test
  void onlyAnIntegerBeyondBigintGoesUncompared() {
    assertThat(
            List.of(
                "l < 9223372036854775807",
                "-9223372036854775808 < l",
                "l <> 99999999999999999999",
                "m < 99999999999999999999",
                "l < 9999999999999999999e-10"))
        .allMatch(sql -> oracle.isComparable(sql, UTC));
    assertThat(
            List.of(
                "l < 9223372036854775808",
                "l !> 1e20BD",
                "i > - 99999999999999999999",
                "99999999999999999999 NOT BETWEEN l AND l2"))
        .noneMatch(sql -> oracle.isComparable(sql, UTC));
  }

  @Test
  void onlyAHugeRoundingScaleGoesUncompared() {
    assertThat(oracle.isComparable("round(d) IN (1, 100000)", UTC)).isTrue();
    assertThat(oracle.isComparable("floor(pow(i, 100000), 2)", UTC)).isTrue();
    assertThat(oracle.isComparable("floor(abs(i), -198237745)", UTC)).isFalse();
  }

  @Test
  @Tag("kernels")
  void randomExpressionsAgree() {
    List<String> expressions = Corpus.random(SEED, 5000);
    assertThat(oracle.differences(expressions.subList(0, 2500), UTC)).isEmpty();
    assertThat(oracle.differences(expressions.subList(2500, 5000), DAYLIGHT_SAVING)).isEmpty();
  }

  @Test
  void whatIsTakenOfIllTypedExpressionsAgrees() {
    List<String> taken =
        Corpus.untyped(SEED, 1500).stream()
            .filter(sql -> oracle.isComparable(sql, DAYLIGHT_SAVING))
            .toList();
    assertThat(taken).hasSizeGreaterThan(400);
    assertThat(oracle.differences(taken, DAYLIGHT_SAVING)).isEmpty();
  }

  @Test
  void optimizedAndCompiledQueriesAgreeToo() {
    assertThat(oracle.differencesInQueries(Corpus.random(SEED + 1, 400), DAYLIGHT_SAVING))
        .isEmpty();
  }
}
