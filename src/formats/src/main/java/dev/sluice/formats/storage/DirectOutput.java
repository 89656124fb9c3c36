package dev.sluice.formats.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/** Passes bytes on to a stream, a buffer at a time, so an early error leaves it empty. */
final class DirectOutput extends AbstractOutput {
  private static final int BUFFER_BYTES = 64 << 10;

  private final OutputStream stream;
  private final WritableByteChannel target;

  DirectOutput(OutputStream stream) {
    this.stream = new BufferedOutputStream(stream, BUFFER_BYTES);
    this.target = Channels.newChannel(this.stream);
  }

  @Override
  protected void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      target.write(bytes);
    }
  }

  @Override
  public void publish() throws IOException {
    stream.flush();
  }

  @Override
  public void close() {}
}
