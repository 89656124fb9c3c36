package dev.sluice.formats;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.zip.GZIPOutputStream;

/** Writes gzip as a series of members, which threads compress apart and readers see as one text. */
final class GzipChannel implements WritableByteChannel {
  private static final int BUFFER_BYTES = 64 << 10;

  private final WritableByteChannel target;
  private volatile boolean hasMember;

  GzipChannel(WritableByteChannel target) {
    this.target = target;
  }

  /** Compresses bytes on the calling thread, to be written in their turn. */
  EncodedBytes compress(ByteBuffer bytes) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (WritableByteChannel gzip =
        Channels.newChannel(new GZIPOutputStream(member, BUFFER_BYTES))) {
      gzip.write(bytes);
    }
    return new EncodedBytes(target, member.toByteArray(), member.size());
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int length = bytes.remaining();
    compress(bytes).write();
    hasMember = true;
    return length;
  }

  /** A file of no bytes is not gzip, so an empty member ends one that may have no other. */
  void finish() throws IOException {
    if (!hasMember) {
      compress(ByteBuffer.allocate(0)).write();
    }
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
