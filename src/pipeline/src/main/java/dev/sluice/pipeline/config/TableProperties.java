package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Target;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Picks the table properties to store. Those of Delta itself would bind Sluice as a writer. */
final class TableProperties {
  private static final Pattern HONOURED =
      Pattern.compile(
          "delta\\.(checkpointInterval|logRetentionDuration|deletedFileRetentionDuration"
              + "|enableExpiredLogCleanup|appendOnly)");

  /** These change how rows are stored, but not which. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "delta\\.(autoOptimize\\..*|dataSkipping.*|targetFileSize|tuneFileSizesForRewrites"
              + "|enableChangeDataFeed|enableDeletionVectors|enableRowTracking|columnMapping\\.mode"
              + "|minReaderVersion|minWriterVersion|isolationLevel|feature\\.timestampNtz)",
          Pattern.CASE_INSENSITIVE);

  private TableProperties() {}

  static Map<String, String> read(Keys keys) {
    var _ = keys.flag(Target.RESET_ALLOWED, true);
    Map<String, String> stored = new HashMap<>();
    for (String key : keys.names()) {
      String value = keys.text(key);
      if (!key.toLowerCase(Locale.ROOT).startsWith("delta.") || HONOURED.matcher(key).matches()) {
        stored.put(key, value == null ? "" : value);
      } else if (!HARMLESS.matcher(key).matches()) {
        keys.refuse(key, "Sluice cannot keep what this table property promises");
      }
    }
    return stored;
  }
}
