package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Layer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to read onboarding files.
 *
 * @param env the suffix of the keys to use, such as {@code dev}
 * @param warehouse the folder for tables that have no path of their own
 * @param pathMap what replaces each prefix of the paths that the files name
 * @param baseDir where relative paths start; null for the folder of the onboarding file
 * @param group the only {@code data_flow_group} to run; null for all
 * @param flows the ids of the flows to run; empty for all
 * @param layer the only layer to run; null for both
 */
public record Settings(
    String env,
    String warehouse,
    Map<String, String> pathMap,
    @Nullable String baseDir,
    @Nullable String group,
    List<String> flows,
    @Nullable Layer layer) {

  /** Runs everything, with no path mapped. */
  public Settings(String env, String warehouse) {
    this(env, warehouse, Map.of(), null, null, List.of(), null);
  }

  boolean selects(Layer candidate) {
    return layer == null || layer == candidate;
  }
}
