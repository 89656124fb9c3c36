package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Reads what a flow says about its source. */
final class SourceKeys {
  private final Keys flow;
  private final Context context;
  private final Faults faults;
  private final Keys details;
  private final EnvKeys perEnv;

  /** A source, and the select list that takes all of it. */
  record Source(Input input, List<String> select) {}

  SourceKeys(Keys flow, Context context) {
    this.flow = flow;
    this.context = context;
    faults = flow.faults();
    details = flow.map("source_details");
    perEnv =
        new EnvKeys(details, context.settings().env(), List.of("source_path", "source_catalog"));
  }

  /** The source as a layer reads it. Null after a fault. */
  @Nullable Source read(Layer layer, Catalog catalog) {
    String key = layer + "_reader_options";
    Keys options = Keys.ofOptions(flow.value(key), key, faults);
    String format = flow.text("source_format");
    switch (format == null ? "" : format.toLowerCase(Locale.ROOT)) {
      case "cloudfiles" -> {
        if (layer == Layer.BRONZE) {
          return folder(options);
        }
        faults.add("files go to a bronze table first, but there is no bronze_table");
      }
      case "delta" -> {
        return table(options, catalog);
      }
      case "" -> faults.add("source_format is missing: cloudFiles or delta");
      default ->
          faults.add("source_format " + format + " is refused: Sluice reads cloudFiles and delta");
    }
    return null;
  }

  private @Nullable Source folder(Keys options) {
    String written = perEnv.require("source_path");
    String path = written == null ? null : locate(perEnv.key("source_path"), written);
    List<Field> declared = declaredColumns();
    Map<String, String> metadata = metadataColumns(details.map("source_metadata"));
    // For a folder these only label it.
    details.ignore("source_database", "source_table");
    details.finish();
    Input.Folder folder =
        new FolderOptions(options)
            .read(
                Objects.requireNonNullElse(written, ""),
                Objects.requireNonNullElse(path, ""),
                declared,
                List.copyOf(metadata.keySet()));
    List<String> select = new ArrayList<>();
    metadata.forEach((name, sql) -> select.add(sql + " AS `" + name.replace("`", "``") + "`"));
    return path == null ? null : new Source(folder, select);
  }

  private List<Field> declaredColumns() {
    String written = details.text("source_schema_path");
    String path = written == null ? null : locate("source_schema_path", written);
    return path == null
        ? List.of()
        : FolderOptions.columns(context.documents().text(path, faults), faults.inFile(path));
  }

  private static Map<String, String> metadataColumns(Keys metadata) {
    Map<String, String> columns = new LinkedHashMap<>();
    String name = metadata.text("autoloader_metadata_col_name");
    if (metadata.flag("include_autoloader_metadata_column", false)) {
      columns.put(Objects.requireNonNullElse(name, "source_metadata"), Input.Columns.METADATA);
    }
    Keys selected = metadata.map("select_metadata_cols");
    for (String column : selected.names()) {
      columns.put(column, Objects.requireNonNullElse(selected.text(column), ""));
    }
    metadata.finish();
    return columns;
  }

  private @Nullable Source table(Keys options, Catalog catalog) {
    finishTableOptions(options);
    String database = details.text("source_database");
    String table = details.text("source_table");
    String written = perEnv.text("source_path");
    String catalogName = perEnv.text("source_catalog");
    details.refuse("source_schema_path", "a Delta table has its own schema");
    details.refuse("source_metadata", "it describes the files of a cloudFiles source");
    details.finish();
    TableName name =
        database == null || table == null
            ? null
            : TableName.of(catalogName, database, table, faults);
    Input input = null;
    if (name != null && (written == null || catalog.declares(name))) {
      input = catalog.table(name);
    } else if (written != null) {
      String path = locate(perEnv.key("source_path"), written);
      input = path == null ? null : catalog.tableAt(path);
    } else if ((database == null || table == null) && !perEnv.has("source_path")) {
      faults.add(
          "source_details needs source_database and source_table, or " + perEnv.key("source_path"));
    }
    return input == null ? null : new Source(input, List.of("*"));
  }

  /** No option changes what is read of a Delta table. */
  static void finishTableOptions(Keys options) {
    options.ignore(FolderOptions.PACING);
    options.finish();
  }

  private @Nullable String locate(String key, String written) {
    return context.locations().toRead(key, written, faults);
  }
}
