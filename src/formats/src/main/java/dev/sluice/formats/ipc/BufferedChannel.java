package dev.sluice.formats.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Gathers Arrow's many small writes, and passes large buffers on without a copy. */
final class BufferedChannel implements WritableByteChannel {
  private final WritableByteChannel out;
  private final ByteBuffer held = ByteBuffer.allocateDirect(1 << 16);

  BufferedChannel(WritableByteChannel out) {
    this.out = out;
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int length = bytes.remaining();
    if (length > held.remaining()) {
      flush();
    }
    if (length > held.remaining()) {
      return out.write(bytes);
    }
    held.put(bytes);
    return length;
  }

  void flush() throws IOException {
    held.flip();
    while (held.hasRemaining()) {
      out.write(held);
    }
    held.clear();
  }

  @Override
  public boolean isOpen() {
    return out.isOpen();
  }

  @Override
  public void close() throws IOException {
    flush();
  }
}
