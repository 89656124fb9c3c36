package dev.sluice.formats;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Encoded rows that are the start of an array. */
public final class EncodedBytes implements Sink.Encoded {
  private final WritableByteChannel channel;
  private final byte[] bytes;
  private final int length;

  /** Takes over the array. */
  public EncodedBytes(WritableByteChannel channel, byte[] bytes, int length) {
    this.channel = channel;
    this.bytes = bytes;
    this.length = length;
  }

  ByteBuffer content() {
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
  }
}
