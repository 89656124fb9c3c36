package dev.sluice.formats;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Encoded rows that are the start of an array. */
public final class EncodedBytes implements Sink.Encoded {
  private final WritableByteChannel channel;
  private final byte[] bytes;
  private final int length;
  private Runnable afterWrite = () -> {};

  /** Takes over the array. */
  public EncodedBytes(WritableByteChannel channel, byte[] bytes, int length) {
    this.channel = channel;
    this.bytes = bytes;
    this.length = length;
  }

  /** Sets what happens once they are written, and so in the order of the rows. */
  public EncodedBytes afterWrite(Runnable action) {
    afterWrite = action;
    return this;
  }

  EncodedBytes compressedBy(GzipChannel gzip) throws IOException {
    return gzip.compress(content()).afterWrite(afterWrite);
  }

  private ByteBuffer content() {
    return ByteBuffer.wrap(bytes, 0, length);
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public void write() throws IOException {
    ByteBuffer content = content();
    while (content.hasRemaining()) {
      channel.write(content);
    }
    afterWrite.run();
  }
}
