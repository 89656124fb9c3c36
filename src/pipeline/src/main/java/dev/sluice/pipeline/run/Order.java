package dev.sluice.pipeline.run;

import dev.sluice.delta.TableLayout;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one stage wants of a {@link Task}.
 *
 * @param delegated whether its rules are beyond Sluice's SQL, and left to the engine's {@link
 *     Dialect}
 * @param destinations those of its tables that get rows, the main one first
 */
public record Order(Stage stage, boolean delegated, List<Destination> destinations) {
  /**
   * A table that gets rows.
   *
   * @param files those whose rows it lacks
   */
  public record Destination(TableLayout layout, boolean isMain, Set<SourceFile> files) {}

  /** The same order, for only some files. */
  public Order of(List<SourceFile> files) {
    List<Destination> narrowed = new ArrayList<>();
    for (Destination table : destinations) {
      Set<SourceFile> own =
          files.stream().filter(table.files::contains).collect(Collectors.toSet());
      narrowed.add(new Destination(table.layout, table.isMain, own));
    }
    return new Order(stage, delegated, narrowed);
  }

  boolean wantsFiles() {
    return destinations.stream().anyMatch(table -> !table.files.isEmpty());
  }
}
