package dev.sluice.formats.ipc;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A stream that cannot be mapped, read as it arrives. */
final class PipedMessages extends Messages {
  /** A longer body gets its memory step by step, as its bytes prove to exist. */
  private static final long TRUSTED_LENGTH = 32 << 20;

  private final InputStream in;
  private final BufferAllocator allocator;
  private final byte[] transfer = new byte[1 << 16];
  private long position;

  PipedMessages(InputStream in, BufferAllocator allocator) {
    this.in = in;
    this.allocator = allocator;
  }

  @Override
  ByteBuffer read(int length) throws IOException {
    Damage.unless(length <= TRUSTED_LENGTH, "a message's header is too long");
    byte[] bytes = in.readNBytes(length);
    position += bytes.length;
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  ArrowBuf body(long length) throws IOException {
    Damage.unless(length >= 0, "a message has a negative length");
    ArrowBuf body = allocator.buffer(Math.min(length, TRUSTED_LENGTH));
    try {
      for (long filled = 0; filled < length; ) {
        if (filled == body.capacity()) {
          try (ArrowBuf full = body) {
            body = allocator.getEmpty();
            body = allocator.buffer(Math.min(length, 4 * filled));
            body.setBytes(0, full, 0, filled);
          }
        }
        long room = Math.min(length, body.capacity()) - filled;
        int count = in.read(transfer, 0, (int) Math.min(transfer.length, room));
        Damage.unless(count >= 0, "it ends inside a batch");
        body.setBytes(filled, transfer, 0, count);
        filled += count;
      }
      position += length;
      return body.slice(0, length);
    } catch (IOException | RuntimeException e) {
      body.close();
      throw e;
    }
  }

  @Override
  long position() {
    return position;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
