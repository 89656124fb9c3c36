package dev.sluice.cluster;

import dev.sluice.SluiceException;
import dev.sluice.pipeline.run.Delivery;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.SparkSession;

/** Puts Spark's exceptions in a line. */
final class SparkErrors {
  /** The classes of SQLSTATE for a value at fault, and for {@code raise_error}. */
  private static final Pattern DATA_STATE = Pattern.compile("(21|22|23|P0)...");

  /** What follows the reason: its code, the query, and advice to leave ANSI mode. */
  private static final Pattern TAIL =
      Pattern.compile("(?s)\\s*(SQLSTATE: |If necessary set \"spark|\\n).*");

  private SparkErrors() {}

  static String reason(Throwable error) {
    String message = Objects.requireNonNullElse(error.getMessage(), error.toString());
    return TAIL.matcher(message.strip()).replaceFirst("");
  }

  /** Whether an expression failed on a value, as it would in another attempt. */
  static boolean isBadValue(Throwable error) {
    return error instanceof SparkThrowable spark
        && DATA_STATE.matcher(String.valueOf(spark.getSqlState())).matches();
  }

  static String stopped(SparkSession spark) {
    return "the Spark application has ended; is the master at %s running?"
        .formatted(spark.sparkContext().master());
  }

  /** Why a job was given up. */
  static String ofJob(Exception failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SluiceException own) {
        return Delivery.Failure.of(own).message();
      }
      if (isBadValue(cause)) {
        return reason(cause);
      }
      if (cause instanceof UnsupportedClassVersionError) {
        return "Spark's executors run an older Java, and Sluice needs 25 there too";
      }
      root = cause;
    }
    return "Spark: " + reason(root);
  }
}
