package dev.sluice.formats.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import org.jspecify.annotations.Nullable;

/** Keeps a stream's bytes back until they are published: the first in memory, the rest on disk. */
final class HeldOutput extends AbstractOutput {
  private static final int MEMORY_BYTES = 8 << 20;

  private final OutputStream stream;
  private final boolean ownsStream;
  private final ByteArrayOutputStream first = new ByteArrayOutputStream();
  private @Nullable TemporaryFile rest;

  HeldOutput(OutputStream stream) {
    this(stream, false);
  }

  HeldOutput(OutputStream stream, boolean ownsStream) {
    this.stream = stream;
    this.ownsStream = ownsStream;
  }

  @Override
  protected void append(ByteBuffer bytes) throws IOException {
    if (rest == null && bytes.remaining() <= MEMORY_BYTES - first.size()) {
      Channels.newChannel(first).write(bytes);
      return;
    }
    if (rest == null) {
      rest = TemporaryFile.scratch();
    }
    rest.append(bytes);
  }

  @Override
  public void publish() throws IOException {
    first.writeTo(stream);
    if (rest != null) {
      Channels.newInputStream(rest.channel().position(0)).transferTo(stream);
    }
    stream.flush();
  }

  @Override
  public void close() throws IOException {
    if (rest != null) {
      rest.close();
    }
    if (ownsStream) {
      stream.close();
    }
  }
}
