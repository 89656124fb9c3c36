package dev.sluice.formats.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few rows to show.
 *
 * @param cells row by row, as display text or as they were typed in a CSV; null for NULL
 */
public record Rows(List<String> columns, List<List<@Nullable String>> cells) {}
