package dev.sluice.formats.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/** Passes bytes straight to a stream. */
final class DirectOutput extends AbstractOutput {
  private final OutputStream stream;
  private final WritableByteChannel target;

  DirectOutput(OutputStream stream) {
    this.stream = stream;
    this.target = Channels.newChannel(stream);
  }

  @Override
  void append(ByteBuffer bytes) throws IOException {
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
