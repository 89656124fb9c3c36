package dev.sluice.formats.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.WritableByteChannel;

/** A file being written. Closing it before it is published discards it. */
public interface OutputFile extends Closeable {
  /** Passes bytes on to a stream, such as standard output, which it does not close. */
  static OutputFile direct(OutputStream stream) {
    return new DirectOutput(stream);
  }

  /** Keeps the bytes back, in a temporary file if they are many, until they are published. */
  static OutputFile held(OutputStream stream) {
    return new HeldOutput(stream);
  }

  /** Takes the bytes. Each write takes them all. Closing the channel does nothing. */
  WritableByteChannel channel();

  /** Takes no more bytes, and does all that can be done before {@link #publish}. */
  default void finish() throws IOException {}

  /**
   * Makes the whole file visible at once. A file in a {@link Storage} then outlasts a power cut.
   */
  void publish() throws IOException;
}
