package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.pipeline.config.RuleFiles.Transformation;
import dev.sluice.pipeline.config.SourceKeys.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one entry of an onboarding file. What gives null has added a fault, or is not there. */
final class Flow {
  private static final String TRANSFORMATION = "silver_transformation_json";
  private static final String EXPECTATIONS = "_data_quality_expectations_json";

  private static final List<String> ENV_STEMS =
      Stream.concat(
              Stream.of(TRANSFORMATION),
              Stream.of(
                      "_catalog",
                      "_database",
                      "_table_path",
                      EXPECTATIONS,
                      "_catalog_quarantine",
                      "_database_quarantine",
                      "_quarantine_table_path")
                  .flatMap(stem -> Stream.of(Layer.values()).map(layer -> layer + stem)))
          .toList();

  private static final List<String> HARMLESS =
      List.of("_comment", "_cluster_by", "_cluster_by_auto");

  private static final List<String> REFUSED =
      List.of("_cdc_apply_changes", "_apply_changes_from_snapshot", "_append_flows", "_sinks");

  private final Keys keys;
  private final EnvKeys perEnv;
  private final Context context;
  private final Faults faults;
  private final String id;

  Flow(Object entry, String id, Context context, Faults faults) {
    this.id = id;
    this.context = context;
    this.faults = faults;
    keys = new Keys(entry, "the flow", faults);
    perEnv = new EnvKeys(keys, context.settings().env(), ENV_STEMS);
  }

  /** A fan-out entry has no source. It names the bronze table that its silver table reads. */
  private boolean isFanOut() {
    String format = keys.text("source_format");
    return !keys.has("source_details")
        && (format == null || format.equalsIgnoreCase("delta"))
        && mentions(Layer.SILVER);
  }

  private boolean mentions(Layer layer) {
    return keys.has(layer + "_table")
        || perEnv.has(layer + "_database")
        || perEnv.has(layer + EXPECTATIONS)
        || (layer == Layer.SILVER && perEnv.has(TRANSFORMATION));
  }

  private boolean writes(Layer layer) {
    return mentions(layer) && !(layer == Layer.BRONZE && isFanOut());
  }

  /** The tables that a layer writes. */
  List<Target> targets(Layer layer) {
    return writes(layer)
        ? Stream.of(target(layer), quarantine(layer)).filter(Objects::nonNull).toList()
        : List.of();
  }

  /** The stages of the selected layers, and the faults in all that they depend on. */
  List<Stage> stages(Catalog catalog) {
    List<Stage> stages = new ArrayList<>();
    for (Layer layer : Layer.values()) {
      if (!context.settings().selects(layer)) {
        keys.ignore(key -> key.startsWith(layer + "_"));
      } else if (writes(layer)) {
        Stage stage = stage(layer, catalog);
        if (stage != null) {
          stages.add(stage);
        }
      } else {
        refuseIdleKeys(layer);
      }
    }
    if (!mentions(Layer.BRONZE) && !mentions(Layer.SILVER)) {
      faults.add("the flow writes nothing: it has no bronze_table and no silver_table");
    }
    if (keys.flag("overwrite", false)) {
      keys.refuse("overwrite", "a run never drops other flows; to rebuild, use --full-refresh");
    }
    keys.ignore("data_flow_id", "data_flow_group", "source_format", "source_details");
    keys.ignore("source_system", "comment", "description");
    keys.finish();
    return stages;
  }

  /** Refuses the keys of a layer that the flow does not write, except those that name its table. */
  private void refuseIdleKeys(Layer layer) {
    String naming = layer + "_(table|(catalog|database|table_path)_(?!quarantine).+)";
    for (String key : keys.names()) {
      if (key.startsWith(layer + "_") && !(mentions(layer) && key.matches(naming))) {
        keys.refuse(key, "the flow writes no " + layer + " table");
      } else if (key.startsWith(layer + "_")) {
        keys.ignore(key);
      }
    }
  }

  private @Nullable Stage stage(Layer layer, Catalog catalog) {
    for (String suffix : HARMLESS) {
      keys.ignore(layer + suffix, layer + "_table" + suffix, layer + "_quarantine_table" + suffix);
    }
    for (String suffix : REFUSED) {
      keys.refuse(layer + suffix, "Sluice has no change data capture, append flows or sinks");
    }
    Target target = target(layer);
    Target quarantine = quarantine(layer);
    Source source = source(layer, catalog);
    List<Expectation> expectations = expectations(layer);
    Transformation transformation =
        layer == Layer.SILVER
            ? transformation()
            : source == null
                ? null
                : new Transformation(source.select(), List.of(), List.of(), faults.file());
    if (target == null || source == null || transformation == null) {
      return null;
    }
    if (target.partitionColumns().isEmpty()) {
      target =
          new Target(
              target.name(), target.path(), transformation.partitionColumns(), target.properties());
    } else if (!transformation.partitionColumns().isEmpty()
        && !transformation.partitionColumns().equals(target.partitionColumns())) {
      faults.note("silver_partition_columns is used, not the target_partition_cols that differ");
    }
    if (quarantine == null
        && expectations.stream()
            .anyMatch(e -> e.action() == Expectation.Action.EXPECT_OR_QUARANTINE)) {
      faults.note("there is no " + layer + "_quarantine_table, so quarantine rules only count");
    }
    var rules =
        new Rules(
            transformation.select(), transformation.where(), transformation.file(), expectations);
    return new Stage(faults.file(), id, layer, source.input(), rules, target, quarantine);
  }

  private @Nullable Source source(Layer layer, Catalog catalog) {
    if (layer == Layer.BRONZE || !(mentions(Layer.BRONZE) || isFanOut())) {
      return new SourceKeys(keys, context).read(layer, catalog);
    }
    String options = layer + "_reader_options";
    SourceKeys.finishTableOptions(Keys.ofOptions(keys.value(options), options, faults));
    if (!mentions(Layer.BRONZE)) {
      faults.add("the flow has no source: give source_details, or name a bronze_table to read");
      return null;
    }
    TableName name = name(Layer.BRONZE);
    String stem = "bronze_table_path";
    String written = perEnv.text(stem);
    Input input = name == null ? null : catalog.table(name);
    if (name != null && written != null && !catalog.declares(name)) {
      String path = context.locations().toRead(perEnv.key(stem), written, faults);
      input = path == null ? null : catalog.tableAt(path);
    }
    return input == null ? null : new Source(input, List.of("*"));
  }

  private @Nullable TableName name(Layer layer) {
    String catalog = perEnv.text(layer + "_catalog");
    String database = perEnv.require(layer + "_database");
    String table = keys.text(layer + "_table");
    if (table == null) {
      faults.add(layer + "_table is missing");
    }
    return database == null || table == null
        ? null
        : TableName.of(catalog, database, table, faults);
  }

  private @Nullable Target target(Layer layer) {
    return target(name(layer), layer + "_table", layer + "_partition_columns");
  }

  /** It lies in the layer's catalog and database, unless it is given others. */
  private @Nullable Target quarantine(Layer layer) {
    String key = layer + "_quarantine_table";
    String table = keys.text(key);
    String catalog = perEnv.text(layer + "_catalog_quarantine");
    String database = perEnv.text(layer + "_database_quarantine");
    if (table == null && (database != null || perEnv.has(key + "_path"))) {
      faults.add(key + " is missing");
    }
    database = database != null ? database : perEnv.text(layer + "_database");
    if (catalog == null && database != null && !database.contains(".")) {
      catalog = perEnv.text(layer + "_catalog");
    }
    TableName name =
        table == null || database == null ? null : TableName.of(catalog, database, table, faults);
    return target(name, key, key + "_partitions");
  }

  private @Nullable Target target(@Nullable TableName name, String tableKey, String partitionKey) {
    String stem = tableKey + "_path";
    String written = perEnv.text(stem);
    String path =
        written != null
            ? context.locations().toWrite(perEnv.key(stem), written, faults)
            : name == null ? null : context.locations().inWarehouse(name.parts());
    List<String> partitionColumns = keys.columns(partitionKey);
    var properties = TableProperties.read(keys.map(tableKey + "_properties"));
    return name == null || path == null
        ? null
        : new Target(name.toString(), path, partitionColumns, properties);
  }

  private List<Expectation> expectations(Layer layer) {
    String path = locate(layer + EXPECTATIONS, perEnv.text(layer + EXPECTATIONS));
    return path == null ? List.of() : RuleFiles.expectations(path, context.documents(), faults);
  }

  private @Nullable Transformation transformation() {
    String path = locate(TRANSFORMATION, perEnv.requireAny(TRANSFORMATION));
    String table = keys.text("silver_table");
    return path == null || table == null
        ? null
        : RuleFiles.transformation(path, table, context.documents(), faults);
  }

  private @Nullable String locate(String stem, @Nullable String written) {
    return written == null ? null : context.locations().toRead(stem, written, faults);
  }
}
