package dev.sluice.sparkpeer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** Sessions on loopback, with no UI. The JVM needs {@code SPARK_LOCAL_IP=127.0.0.1}. */
public final class LocalSpark {
  private LocalSpark() {}

  /** Runs tasks on threads of this JVM. */
  public static SparkSession.Builder local(int threads) {
    return on("local[" + threads + "]", threads);
  }

  /**
   * Runs tasks in other JVMs, of one core each, which have Spark, Delta and the session's {@code
   * spark.jars}. This JVM needs {@code SPARK_HOME} to name a folder that may be written.
   */
  public static SparkSession.Builder cluster(int executors) throws IOException {
    SparkProcess.install(
        Path.of(Objects.requireNonNull(System.getenv("SPARK_HOME"), "set SPARK_HOME")));
    return on("local-cluster[" + executors + ",1,1024]", executors)
        .config("spark.executorEnv.SPARK_SCALA_VERSION", "2.13")
        .config("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  /** Any master that runs on this machine, with as many shuffle partitions as it has cores. */
  public static SparkSession.Builder on(String master, int cores) {
    return SparkSession.builder()
        .master(master)
        .config("spark.log.level", "ERROR")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", cores);
  }
}
