package dev.sluice.pipeline;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong in a pipeline's configuration.
 *
 * @param flow the id of the flow that it concerns, if it concerns one
 */
public record Fault(String file, @Nullable String flow, String message) implements Serializable {
  /** As in Hadoop's old {@code s3a://KEY:SECRET@bucket}. A quotation may end within the secret. */
  private static final Pattern KEYS = Pattern.compile("(?i)(s3a?://)[^\\s/:]+:[^\\s@']+@?");

  /** Hides the keys in any path. */
  public Fault {
    file = withoutKeys(file);
    message = withoutKeys(message);
  }

  private static String withoutKeys(String text) {
    return KEYS.matcher(text).replaceAll("$1***@");
  }

  @Override
  public String toString() {
    return file + (flow == null ? "" : ", flow " + flow) + ": " + message;
  }
}
