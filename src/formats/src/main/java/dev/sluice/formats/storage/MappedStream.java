package dev.sluice.formats.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Reads a file from its start, and long stretches through a mapping that lasts for the one call.
 * That copies the bytes once, where a read into an array copies them twice, first in the kernel.
 */
final class MappedStream extends InputStream {
  private static final int MIN_MAPPED_BYTES = 192 << 10;

  private final FileChannel channel;
  private long position;
  private boolean canMap = true;

  MappedStream(Path path) throws IOException {
    channel = FileChannel.open(path);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    boolean maps = canMap && length >= MIN_MAPPED_BYTES && position + length <= channel.size();
    int count =
        maps && copyMapped(bytes, offset, length)
            ? length
            : channel.read(ByteBuffer.wrap(bytes, offset, length), position);
    position += Math.max(count, 0);
    return count;
  }

  private boolean copyMapped(byte[] bytes, int offset, int length) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stretch = channel.map(FileChannel.MapMode.READ_ONLY, position, length, arena);
      MemorySegment.copy(stretch, JAVA_BYTE, 0, bytes, offset, length);
    } catch (IOException e) {
      // Some network file systems map nothing. Any other fault shows again in the plain read.
      canMap = false;
    }
    return canMap;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
