package dev.sluice.pipeline.config;

import dev.sluice.InvalidStepException;
import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import dev.sluice.internal.Spelling;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Input.NewColumns;
import dev.sluice.sql.SparkSql;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Reads the reader options of a {@code cloudFiles} source. */
final class FolderOptions {
  /** These pace a stream, or say how it finds its files. */
  static final String[] PACING = {"maxFilesPerTrigger", "maxBytesPerTrigger"};

  private static final String[] HARMLESS = {
    "cloudFiles.maxFilesPerTrigger",
    "cloudFiles.maxBytesPerTrigger",
    "cloudFiles.schemaLocation",
    "cloudFiles.useNotifications",
    "cloudFiles.useManagedFileEvents",
    "cloudFiles.useIncrementalListing",
    "cloudFiles.backfillInterval",
    "cloudFiles.validateOptions",
    "cloudFiles.region",
    "multiLine",
    "mergeSchema",
    "recursiveFileLookup",
    "inferSchema"
  };

  private final Keys options;
  private final Faults faults;

  FolderOptions(Keys options) {
    this.options = options;
    faults = options.faults();
  }

  /** The columns that some DDL declares; none after a fault. */
  static List<Field> columns(@Nullable String ddl, Faults faults) {
    try {
      return ddl == null ? List.of() : SparkSql.schema(ddl.strip()).getFields();
    } catch (InvalidStepException e) {
      faults.add("the DDL is not valid: " + e.getMessage());
      return List.of();
    }
  }

  Input.Folder read(String name, String path, List<Field> declared, List<String> fromMetadata) {
    var columns =
        new Input.Columns(
            declared,
            columns(options.text("cloudFiles.schemaHints"), faults),
            options.flag("cloudFiles.inferColumnTypes", false),
            newColumns(declared.isEmpty()),
            Objects.requireNonNullElse(
                either("cloudFiles.rescuedDataColumn", "rescuedDataColumn"), ReadOptions.RESCUED),
            fromMetadata);
    if (!declared.isEmpty() && !columns.hints().isEmpty()) {
      faults.add("cloudFiles.schemaHints cannot go with source_schema_path");
    }
    var folder =
        new Input.Folder(
            name,
            path,
            format(),
            text(columns),
            nameFilter(),
            options.flag("cloudFiles.allowOverwrites", false),
            columns);
    allowOnly("cloudFiles.includeExistingFiles", "true");
    allowOnly("mode", "PERMISSIVE");
    allowOnly("escape", String.valueOf(folder.options().quote()));
    options.ignore(PACING);
    options.ignore(HARMLESS);
    options.finish();
    return folder;
  }

  private @Nullable Format format() {
    String name = options.text("cloudFiles.format");
    if (name != null && !name.toLowerCase(Locale.ROOT).matches("csv|json|parquet")) {
      faults.add("cloudFiles.format " + name + " is refused: Sluice reads csv, json and parquet");
      return null;
    }
    return name == null ? null : Format.named(name);
  }

  /** Text is read as strings, and cast afterwards, so that what does not fit can be rescued. */
  private ReadOptions text(Input.Columns columns) {
    // Without the option, each file's first row is held against the DDL.
    boolean byFirstRow = options.text("header") == null && !columns.declared().isEmpty();
    Boolean header = byFirstRow ? null : options.flag("header", true);
    var text = ReadOptions.builder().autoLoader(true).inferTypes(false).header(header);
    text.separator(character("sep", either("sep", "delimiter")));
    String quote = options.verbatim("quote");
    if (quote != null) {
      text.quote(
          quote.isEmpty()
              ? ReadOptions.NO_QUOTE
              : Objects.requireNonNullElse(character("quote", quote), '"'));
    }
    if (header == null || !header) {
      text.columnNames(
          columns.declared().stream()
              .map(Field::getName)
              .filter(name -> !name.equalsIgnoreCase(columns.rescued()))
              .toList());
    }
    String nullValue = options.verbatim("nullValue");
    text.nulls(nullValue == null || nullValue.isEmpty() ? List.of() : List.of(nullValue));
    String skipped = options.text("skipRows");
    if (skipped != null && skipped.matches("[0-9]{1,6}")) {
      text.skipLines(Integer.parseInt(skipped));
    } else if (skipped != null) {
      faults.add("skipRows must be a count of lines, not " + Spelling.quote(skipped));
    }
    String encoding = either("encoding", "charset");
    Charset charset = encoding == null ? null : Charset.forName(encoding, null);
    if (encoding != null && charset == null) {
      faults.add("unknown encoding " + Spelling.quote(encoding));
    }
    return text.encoding(charset).build();
  }

  private @Nullable String either(String key, String alias) {
    String first = options.verbatim(key);
    String second = options.verbatim(alias);
    if (first != null && second != null && !first.equals(second)) {
      faults.add(key + " and " + alias + " are one option, but have different values");
    }
    String value = first != null ? first : second;
    return value == null || value.isEmpty() ? null : value;
  }

  private @Nullable Character character(String key, @Nullable String text) {
    String spelled = "\\t".equals(text) ? "\t" : text;
    if (spelled != null && !spelled.matches("[^\\r\\n]")) {
      faults.add(key + " must be one character, not " + Spelling.quote(spelled));
      return null;
    }
    return spelled == null ? null : spelled.charAt(0);
  }

  private NewColumns newColumns(boolean mayGrow) {
    String mode = options.text("cloudFiles.schemaEvolutionMode");
    return switch (mode == null ? "" : mode.toLowerCase(Locale.ROOT)) {
      case "" -> mayGrow ? NewColumns.ADD : NewColumns.RESCUE;
      case "addnewcolumns" -> NewColumns.ADD;
      case "rescue", "none" -> NewColumns.RESCUE;
      case "failonnewcolumns" -> NewColumns.FAIL;
      default -> {
        faults.add(
            "cloudFiles.schemaEvolutionMode must be addNewColumns, rescue, failOnNewColumns or none");
        yield NewColumns.RESCUE;
      }
    };
  }

  private @Nullable String nameFilter() {
    String glob = either("pathGlobFilter", "fileNamePattern");
    if (glob != null && Placeholders.refuse("pathGlobFilter", glob, glob, faults)) {
      return null;
    }
    try {
      var _ = FileSystems.getDefault().getPathMatcher("glob:" + glob);
      return glob;
    } catch (PatternSyntaxException e) {
      faults.add("pathGlobFilter is no valid glob: " + e.getDescription());
      return null;
    }
  }

  private void allowOnly(String key, String allowed) {
    String value = options.text(key);
    if (value != null && !value.equalsIgnoreCase(allowed)) {
      options.refuse(key, "it can only be " + allowed);
    }
  }
}
