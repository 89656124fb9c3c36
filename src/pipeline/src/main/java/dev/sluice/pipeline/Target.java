package dev.sluice.pipeline;

import java.util.List;
import java.util.Map;

/**
 * A Delta table that a stage writes.
 *
 * @param name as in {@code catalog.database.table}
 * @param properties to store in the table
 */
public record Target(
    String name, String path, List<String> partitionColumns, Map<String, String> properties) {
  /** The property that, when false, keeps a full refresh from the table. */
  public static final String RESET_ALLOWED = "pipelines.reset.allowed";

  /** Copies the collections. */
  public Target {
    partitionColumns = List.copyOf(partitionColumns);
    properties = Map.copyOf(properties);
  }
}
