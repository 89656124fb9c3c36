package dev.sluice.formats.input;

import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.json.JsonSource;
import dev.sluice.formats.storage.InputFile;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;

/** One of a table's files, and how to read it. */
public record Member(
    InputFile file, Format format, ReadOptions options, BufferAllocator allocator) {
  Source open() throws IOException {
    return open(List.of());
  }

  /** Opens the file with types for some more of its columns. */
  Source open(List<Field> types) throws IOException {
    ReadOptions.Builder typed = options.toBuilder();
    types.forEach(typed::type);
    try {
      return format.isJson()
          ? new JsonSource(file, options, types, allocator)
          : format.open(file, typed.build(), allocator);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }
}
