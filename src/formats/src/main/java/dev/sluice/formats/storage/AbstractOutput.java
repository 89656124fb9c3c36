package dev.sluice.formats.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Gives writers a channel that they may close, as many libraries do, without ending the file. */
public abstract class AbstractOutput implements OutputFile {
  /** Starts with no bytes. */
  protected AbstractOutput() {}

  /** Takes all of the bytes. */
  protected abstract void append(ByteBuffer bytes) throws IOException;

  @Override
  public final WritableByteChannel channel() {
    return new WritableByteChannel() {
      @Override
      public int write(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        append(bytes);
        return length;
      }

      @Override
      public boolean isOpen() {
        return true;
      }

      @Override
      public void close() {}
    };
  }
}
