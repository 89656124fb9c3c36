package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The tables that any flow writes, selected or not, so that others can read them by name. */
final class Catalog {
  private final Locations locations;
  private final Map<String, Target> byName = new HashMap<>();
  private final Map<String, Target> byPath = new HashMap<>();
  private final Set<String> plannedPaths = new HashSet<>();

  Catalog(Locations locations) {
    this.locations = locations;
  }

  void declare(Target table, boolean selected) {
    byName.putIfAbsent(table.name().toLowerCase(Locale.ROOT), table);
    byPath.putIfAbsent(table.path(), table);
    if (selected) {
      plannedPaths.add(table.path());
    }
  }

  boolean declares(TableName name) {
    return byName.containsKey(name.folded());
  }

  Input.Table table(TableName name) {
    Target declared = byName.get(name.folded());
    return declared != null
        ? tableAt(declared.path())
        : new Input.Table(name.toString(), locations.inWarehouse(name.parts()), false);
  }

  Input.Table tableAt(String path) {
    Target declared = byPath.get(path);
    return new Input.Table(
        declared == null ? path : declared.name(), path, plannedPaths.contains(path));
  }
}
