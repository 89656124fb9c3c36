package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.csv.CsvSource;
import dev.sluice.formats.input.Partitions;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.intake.SourceFolder;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Opens a folder's files, and finds their columns. */
final class FileSources implements Closeable {
  private static final Pattern OTHER_SEPARATOR = Pattern.compile("[;|\\t]");

  private final Input.Folder folder;
  private final SourceFolder contents;
  private final Workforce workforce;
  private final BufferAllocator allocator;

  /** JSON sources whose keys are known, until they are read. They hold no descriptor. */
  private final Map<SourceFile, Source> surveyed = new HashMap<>();

  FileSources(
      Input.Folder folder, SourceFolder contents, Workforce workforce, BufferAllocator allocator) {
    this.folder = folder;
    this.contents = contents;
    this.workforce = workforce;
    this.allocator = allocator;
  }

  private Format format(SourceFile file) {
    return format(folder, file);
  }

  SourceFolder contents() {
    return contents;
  }

  static Format format(Input.Folder folder, SourceFile file) {
    return folder.format() != null ? folder.format() : Format.ofPath(file.path()).orElseThrow();
  }

  /** A file's own columns. One that holds nothing has the Null type, which fits any other. */
  List<Field> columns(SourceFile file) throws IOException {
    boolean typed = folder.columns().inferred();
    Source earlier = surveyed.get(file);
    if (earlier != null) {
      return evidence(earlier, typed);
    }
    Source source = open(file, folder.options().toBuilder().inferTypes(typed).build());
    List<Field> found = evidence(source, typed);
    if (typed || !format(file).isText() || format(file).isDelimited()) {
      source.close();
    } else {
      surveyed.put(file, source);
    }
    return typed && format(file).isText() ? castable(file, found) : found;
  }

  private static List<Field> evidence(Source source, boolean typed) {
    List<Field> fields =
        new ArrayList<>(Fields.decoded(source.schema(), source.dictionaries()).getFields());
    for (int i = 0; typed && source instanceof CsvSource csv && i < csv.profiles().size(); i++) {
      if (csv.profiles().get(i).isBlank()) {
        fields.set(i, Field.nullable(fields.get(i).getName(), ArrowType.Null.INSTANCE));
      }
    }
    return fields;
  }

  /**
   * Inference knows spellings that Spark's cast does not, such as 31/01/2024 and 1,234.5. Those
   * columns stay text, as their type would turn them into NULL.
   */
  private List<Field> castable(SourceFile file, List<Field> inferred) throws IOException {
    Map<String, Field> typed = new HashMap<>();
    for (Field field : inferred) {
      Field stored = FolderSchema.storable(field);
      if (!(stored.getType() instanceof ArrowType.Utf8)) {
        typed.put(field.getName(), stored);
      }
    }
    if (typed.isEmpty()) {
      return inferred;
    }
    Set<String> misread = ConcurrentHashMap.newKeySet();
    try (Source source = open(file, folder.options())) {
      List<Field> fields = source.schema().getFields();
      workforce.forEachBatch(
          source,
          IntStream.range(0, fields.size())
              .filter(index -> typed.containsKey(fields.get(index).getName()))
              .boxed()
              .toList(),
          batch -> {
            for (FieldVector column : batch.rows().getFieldVectors()) {
              if (column instanceof VarCharVector text) {
                TextCasts casts = new TextCasts(ZoneOffset.UTC, allocator);
                casts.cast(text, Objects.requireNonNull(typed.get(text.getName()))).close();
                if (!casts.misfits().isEmpty()) {
                  misread.add(text.getName());
                }
              }
            }
          });
    }
    return inferred.stream()
        .map(
            field -> misread.contains(field.getName()) ? FolderSchema.text(field.getName()) : field)
        .toList();
  }

  /** A file to read, with its text as strings. The caller closes it. */
  Source open(SourceFile file) throws IOException {
    Source source = surveyed.remove(file);
    return source != null ? source : open(file, folder.options());
  }

  private Source open(SourceFile file, ReadOptions options) throws IOException {
    InputFile input = contents.open(file);
    Closeable opened = input;
    try {
      Source source = format(file).open(input, withoutFolderColumns(options, file), allocator);
      opened = source;
      source.infer(workforce);
      if (format(file).isDelimited() && options.separator() == null) {
        requireSplitHeader(source, input.name());
      }
      if (!format(file).isDelimited()
          || options.header() != null
          || Headers.isHeader(names(source), folder.columns().declared(), input.name())) {
        return source;
      }
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
    opened.close();
    return open(file, options.toBuilder().header(false).build());
  }

  private static List<String> names(Source source) {
    return source.schema().getFields().stream()
        .map(Field::getName)
        .filter(name -> !name.equals(ReadOptions.RESCUED))
        .toList();
  }

  /** A file with no header has the DDL's columns in order, except those that its folders give. */
  private static ReadOptions withoutFolderColumns(ReadOptions options, SourceFile file) {
    List<String> folders =
        Partitions.of(file.path()).keySet().stream().map(FolderSchema::fold).toList();
    List<String> names = new ArrayList<>(options.columnNames());
    names.removeIf(name -> folders.contains(FolderSchema.fold(name)));
    return options.toBuilder().columnNames(names).build();
  }

  /** A file is taken in only once, so one that was saved with another separator must wait. */
  private static void requireSplitHeader(Source source, String path) {
    List<String> names = names(source);
    Matcher separator = OTHER_SEPARATOR.matcher(names.size() == 1 ? names.getFirst() : "");
    if (separator.find()) {
      throw new DataException(
          "%s has the one column %s; if %s separates its cells, say so with the reader option sep"
              .formatted(
                  path, Spelling.quote(names.getFirst()), Spelling.quote(separator.group())));
    }
  }

  @Override
  public void close() throws IOException {
    for (Source source : surveyed.values()) {
      source.close();
    }
  }
}
