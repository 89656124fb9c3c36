package dev.sluice.formats;

import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Where rows are to go. Nothing is touched until it is opened, which may happen more than once. */
public interface Output {
  /** A file in the format that its extension names, zipped if that ends in .gz. */
  static Output file(String path) {
    return file(path, null);
  }

  /** A file in this format, or if that is null, in the one that its extension names. */
  static Output file(String path, @Nullable Format format) {
    return file(Storage.anywhere(), path, format);
  }

  /** As {@link #file(String, Format)}, in any storage. */
  static Output file(Storage storage, String path, @Nullable Format format) {
    Format.checkCompression(path, /* gzips= */ true);
    Format chosen = format != null ? format : Format.require(path, "--to");
    return new Output() {
      @Override
      public Sink open(Layout layout) throws IOException {
        return FileSink.open(storage.create(path), chosen, Format.isGzip(path), layout);
      }

      @Override
      public boolean takesText() {
        return chosen.isDelimited();
      }

      @Override
      public boolean takesJson() {
        return chosen.isJson();
      }

      @Override
      public Optional<String> path() {
        return Optional.of(path);
      }
    };
  }

  /** A stream, which is flushed but not closed. Rows that may yet be taken back are held back. */
  static Output stream(OutputStream stream, Format format) {
    return new Output() {
      @Override
      public Sink open(Layout layout) throws IOException {
        OutputFile file =
            layout.provisional() ? OutputFile.held(stream) : OutputFile.direct(stream);
        return FileSink.open(file, format, false, layout);
      }

      @Override
      public boolean takesText() {
        return format.isDelimited();
      }

      @Override
      public boolean takesJson() {
        return format.isJson();
      }
    };
  }

  /**
   * Starts writing.
   *
   * @throws InvalidOptionException if the output cannot hold one of the types
   */
  Sink open(Layout layout) throws IOException;

  /** Whether its sink wants the batches of {@link Chunk#takeAsTyped}. */
  default boolean takesText() {
    return false;
  }

  /** Whether its sink wants the batches of {@link Chunk#takeAsJson}. */
  default boolean takesJson() {
    return false;
  }

  /** The path that it replaces, if any. */
  default Optional<String> path() {
    return Optional.empty();
  }

  /**
   * What is to be written.
   *
   * @param dictionaries of which only the types count, as batches bring their own
   * @param provisional whether the sink may be abandoned and the output opened again
   */
  record Layout(
      Schema schema,
      DictionaryProvider dictionaries,
      TextStyle style,
      boolean provisional,
      BufferAllocator allocator) {}
}
