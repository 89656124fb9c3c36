package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

class SparkConnectorTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "AWS_REGION",
          "here",
          "AWS_SECRET_ACCESS_KEY",
          "key",
          "AWS_SESSION_TOKEN",
          "token",
          "AWS_REQUEST_CHECKSUM_CALCULATION",
          "when_required",
          "AWS_PROFILE",
          "mine",
          "HOME",
          "/home");

  private static Map<String, String> executorEnvironment(
      String table, Map<String, String> settings) {
    var rules = new Rules(List.of(), List.of(), "file", List.of());
    var target = new Target("db.t", table, List.of(), Map.of());
    var stage =
        new Stage(
            "file", "1", Layer.SILVER, new Input.Table("in", "/in", false), rules, target, null);
    var plan = new Plan(List.of(stage), List.of(), List.of(), List.of());
    SparkConf conf = SparkConnector.configuration(settings, plan, ENVIRONMENT);
    return CollectionConverters.asJava(conf.getExecutorEnv()).stream()
        .filter(pair -> pair._1().startsWith("AWS_") || pair._1().equals("HOME"))
        .collect(Collectors.toMap(pair -> pair._1(), pair -> pair._2()));
  }

  @Test
  void executorsGetTheSettingsOfS3OnlyIfTheyNeedThemAndHaveNoneOfTheirOwn() {
    assertThat(executorEnvironment("/warehouse/t", Map.of())).isEmpty();
    assertThat(
            executorEnvironment("s3://bucket/t", Map.of("spark.executorEnv.AWS_REGION", "there")))
        .isEqualTo(
            Map.of(
                "AWS_REGION",
                "there",
                "AWS_SECRET_ACCESS_KEY",
                "key",
                "AWS_SESSION_TOKEN",
                "token",
                "AWS_REQUEST_CHECKSUM_CALCULATION",
                "when_required"));
  }

  @Test
  void theDriversTokenIsNotMixedWithTheExecutorsKeys() {
    assertThat(
            executorEnvironment(
                "s3://bucket/t", Map.of("spark.executorEnv.AWS_SECRET_ACCESS_KEY", "own")))
        .containsEntry("AWS_SECRET_ACCESS_KEY", "own")
        .doesNotContainKey("AWS_SESSION_TOKEN");
  }
}
