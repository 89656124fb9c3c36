package dev.sluice.pipeline.embedded;

import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.csv.CsvSource;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.internal.Fields;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.Landing;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Opens a folder's files, and remembers their columns for the length of a run: finding those can
 * take a pass over a file, and both the check and the run ask.
 */
final class FileSources implements Closeable {
  private final Input.Folder folder;
  private final Workforce workforce;
  private final BufferAllocator allocator;
  private final Map<SourceFile, List<Field>> columns = new HashMap<>();

  /** JSON sources whose keys are known, until they are read. They hold no descriptor. */
  private final Map<SourceFile, Source> surveyed = new HashMap<>();

  FileSources(Input.Folder folder, Workforce workforce, BufferAllocator allocator) {
    this.folder = folder;
    this.workforce = workforce;
    this.allocator = allocator;
  }

  Format format(SourceFile file) {
    return folder.format() != null ? folder.format() : Format.ofPath(file.path()).orElseThrow();
  }

  /** A file's own columns. One that holds nothing has the Null type, which fits any other. */
  List<Field> columns(Landing landing, SourceFile file) throws IOException {
    List<Field> known = columns.get(file);
    if (known == null) {
      boolean typed = folder.columns().inferred();
      Source source = open(landing, file, folder.options().toBuilder().inferTypes(typed).build());
      known = evidence(source, typed);
      columns.put(file, known);
      if (typed || !format(file).isText() || format(file).isDelimited()) {
        source.close();
      } else {
        surveyed.put(file, source);
      }
    }
    return known;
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

  /** A file to read, with its text as strings. The caller closes it. */
  Source open(Landing landing, SourceFile file) throws IOException {
    Source source = surveyed.remove(file);
    return source != null ? source : open(landing, file, folder.options());
  }

  private Source open(Landing landing, SourceFile file, ReadOptions options) throws IOException {
    InputFile input = landing.open(file);
    Closeable opened = input;
    try {
      Source source = format(file).open(input, options, allocator);
      opened = source;
      source.infer(workforce);
      return source;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    for (Source source : surveyed.values()) {
      source.close();
    }
  }
}
