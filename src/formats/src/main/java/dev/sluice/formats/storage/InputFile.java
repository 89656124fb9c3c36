package dev.sluice.formats.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * A file to read, from any thread. It opens itself on first use, and may be used again after {@link
 * #close}, so a folder of any size needs only a few descriptors.
 */
public interface InputFile extends Closeable {
  /**
   * A stream, such as standard input, as a file. What is read of it is kept in a temporary file, so
   * that it can be read again.
   */
  static InputFile spooled(String name, InputStream stream) {
    return new SpooledFile(name, stream);
  }

  /** The path as the user would write it, for messages. */
  String name();

  /** The length in bytes. Reads a stream to its end. */
  long size() throws IOException;

  /** The length in bytes if it is known without reading, or -1. */
  long knownSize();

  /** When the file was last changed. */
  Instant modified();

  /**
   * A text that changes whenever the file is written, even if its size and time stay. It may also
   * change at other times, and is empty where the storage has none.
   */
  default String changeTag() throws IOException {
    return "";
  }

  /** Fills the rest of {@code target} from {@code position}; throws if the file ends before. */
  void read(long position, ByteBuffer target) throws IOException;

  /** A hint that these bytes will soon be read. It neither waits nor fails, whatever the range. */
  default void prefetch(long position, long length) {}

  /**
   * Throws if the file has been cut short or written over since it was found, so that what was read
   * of it cannot be trusted. It may have grown, or been replaced by a rename.
   */
  default void requireUnchanged() throws IOException {}

  /** The bytes from the start. */
  InputStream stream() throws IOException;

  /** As {@link #stream}, with the promise that nothing reads after it, so nothing is spooled. */
  default InputStream lastStream() throws IOException {
    return stream();
  }

  /** A local file with these bytes, for mapping. Reads a stream to its end. */
  Optional<Path> localPath() throws IOException;
}
