package dev.sluice.cluster;

import dev.sluice.formats.storage.StoragePaths;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Target;
import dev.sluice.pipeline.run.Cluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts the Spark application of {@code sluice run --master}. */
public final class SparkConnector implements Cluster.Connector {
  private static final String EXECUTORS = "spark.executorEnv.";

  /**
   * What says where S3 is and who asks, without naming a file or socket of this machine. A group
   * goes whole or not at all: the driver's token would spoil keys that were set for the executors.
   */
  private static final List<List<String>> S3_VARIABLES =
      List.of(
          List.of("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"),
          List.of("AWS_REGION", "AWS_DEFAULT_REGION"),
          List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
          List.of("AWS_EC2_METADATA_DISABLED"),
          List.of("AWS_MAX_ATTEMPTS"),
          List.of("AWS_RETRY_MODE"),
          List.of("AWS_REQUEST_CHECKSUM_CALCULATION"),
          List.of("AWS_RESPONSE_CHECKSUM_VALIDATION"));

  /** For {@link java.util.ServiceLoader}. */
  public SparkConnector() {}

  @Override
  public Cluster connect(String master, Map<String, String> settings, Plan plan)
      throws IOException {
    SparkConf conf = configuration(settings, plan, System.getenv()).setMaster(master);
    SparkSession spark;
    try {
      spark = SparkSession.builder().config(conf).getOrCreate();
    } catch (Exception e) {
      // Scala throws checked exceptions that it does not declare.
      throw new IOException("Spark did not start at " + master + ": " + SparkErrors.reason(e), e);
    }
    if (spark.sparkContext().isStopped()) {
      throw new IOException(SparkErrors.stopped(spark));
    }
    return new SparkEngine(spark);
  }

  static SparkConf configuration(
      Map<String, String> settings, Plan plan, Map<String, String> environment) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    // Java spells file names by the locale, and a daemon's may know only ASCII.
    conf.setIfMissing(EXECUTORS + "LC_ALL", "C.UTF-8");
    for (List<String> group : usesS3(plan) ? S3_VARIABLES : List.<List<String>>of()) {
      if (group.stream().noneMatch(name -> conf.contains(EXECUTORS + name))) {
        group.stream()
            .filter(environment::containsKey)
            .forEach(name -> conf.set(EXECUTORS + name, environment.get(name)));
      }
    }
    return conf;
  }

  private static boolean usesS3(Plan plan) {
    return plan.stages().stream()
        .flatMap(
            stage ->
                Stream.concat(
                    Stream.of(stage.input().path()), stage.targets().stream().map(Target::path)))
        .anyMatch(StoragePaths::isObject);
  }
}
