package dev.sluice.formats.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.DataException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of a footer in which Spark says how it counted dates and times. */
record SparkMarks(Map<String, String> footer) {
  private static final String PREFIX = "org.apache.spark.";
  private static final String VERSION = PREFIX + "version";
  private static final String LEGACY_DATE_TIME = PREFIX + "legacyDateTime";
  private static final String LEGACY_INT96 = PREFIX + "legacyINT96";
  private static final String TIME_ZONE = PREFIX + "timeZone";

  /** Whether Spark wrote the file. */
  boolean arePresent() {
    return footer.keySet().stream().anyMatch(key -> key.startsWith(PREFIX));
  }

  /** The calendar of a column that needs rebasing; else null. */
  @Nullable HybridCalendar calendarOf(ColumnSchema column) {
    boolean isHybrid =
        switch (column.logicalType()) {
          case LogicalType.DateType _ -> hasHybridDates();
          case LogicalType.TimestampType(boolean isInstant, LogicalType.TimeUnit unit) ->
              isInstant && unit != LogicalType.TimeUnit.NANOS && hasHybridDates();
          case null, default ->
              column.type() == PhysicalType.INT96
                  && (footer.containsKey(LEGACY_INT96) || isVersion("([012]|3\\.0)\\..*"));
        };
    return isHybrid ? new HybridCalendar(writersZone()) : null;
  }

  /** The other entries. A copy that kept the marks would be rebased by each of its readers. */
  Map<String, String> removed() {
    Map<String, String> others = new HashMap<>(footer);
    others.remove(LEGACY_DATE_TIME);
    others.remove(LEGACY_INT96);
    others.remove(TIME_ZONE);
    if (isBeforeSpark3()) {
      others.remove(VERSION);
    }
    return others;
  }

  private boolean hasHybridDates() {
    return footer.containsKey(LEGACY_DATE_TIME) || isBeforeSpark3();
  }

  private boolean isBeforeSpark3() {
    return isVersion("[012]\\..*");
  }

  private boolean isVersion(String pattern) {
    return footer.getOrDefault(VERSION, "").matches(pattern);
  }

  private ZoneId writersZone() {
    String id = footer.getOrDefault(TIME_ZONE, "UTC");
    try {
      return ZoneId.of(id, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new DataException("Spark wrote it in the time zone '" + id + "', which is unknown");
    }
  }
}
