package dev.sluice.formats.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Reads a file from its start. A file that was cut short fails, and does not just end early. */
final class LocalStream extends InputStream {
  private final InputFile file;
  private final FileChannel channel;

  LocalStream(InputFile file, Path path) throws IOException {
    this.file = file;
    this.channel = FileChannel.open(path);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = channel.read(ByteBuffer.wrap(bytes, offset, length));
    if (count < 0) {
      file.requireUnchanged();
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    channel.close();
    file.requireUnchanged();
  }
}
