package dev.sluice.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output that tells when a write fails, which {@code System.out} does not. */
final class StandardOutput extends OutputStream {
  /** The reader has gone, as {@code head} does once it has enough. */
  static final class ClosedException extends IOException {
    private static final long serialVersionUID = 1;

    private ClosedException(IOException cause) {
      super("standard output was closed before the end", cause);
    }
  }

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      // Java has no type for EPIPE. The launcher sets the locale, so this text does not vary.
      throw "Broken pipe".equals(e.getMessage())
          ? new ClosedException(e)
          : new IOException("cannot write standard output: " + e.getMessage(), e);
    }
  }

  /** Whether a failure comes from a closed pipe, however a format's library has wrapped it. */
  static boolean wasClosed(Throwable failure) {
    return failure instanceof ClosedException
        || (failure.getCause() != null && wasClosed(failure.getCause()));
  }
}
