package dev.sluice.formats.storage;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes as read-only memory. A local file is mapped, and of any other only the slices that
 * are asked for are fetched. A slice stays valid while it is reachable, so no buffer can outlive
 * its memory.
 */
public final class Mapping {
  /** A longer slice of a remote file goes through a temporary file, so that memory stays small. */
  private static final int MAX_HEAP_BYTES = 32 << 20;

  private static final int MAX_KEPT_BYTES = 8 << 20;
  private static final ThreadLocal<ByteBuffer> KEPT = new ThreadLocal<>();

  private final InputFile file;
  private final long size;
  private final @Nullable MemorySegment whole;

  private Mapping(InputFile file, long size, @Nullable MemorySegment whole) {
    this.file = file;
    this.size = size;
    this.whole = whole;
  }

  /** Reads nothing yet. */
  public static Mapping of(InputFile file) throws IOException {
    Optional<Path> path = file.localPath();
    if (path.isEmpty()) {
      return new Mapping(file, file.size(), null);
    }
    try (FileChannel channel = FileChannel.open(path.get())) {
      MemorySegment whole = map(channel);
      return new Mapping(file, whole.byteSize(), whole);
    }
  }

  private static MemorySegment map(FileChannel channel) throws IOException {
    return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
  }

  /** The file's length in bytes. */
  public long size() {
    return size;
  }

  /** Whether a slice costs nothing until it is read. */
  public boolean isLocal() {
    return whole != null;
  }

  /**
   * Some of the bytes. Those of a remote file may lie on the heap.
   *
   * @throws IndexOutOfBoundsException if they are not all in the file
   */
  public MemorySegment slice(long position, long length) throws IOException {
    if (whole != null) {
      return whole.asSlice(position, length);
    }
    Objects.checkFromIndexSize(position, length, size);
    if (length > MAX_HEAP_BYTES) {
      return throughDisk(position, position + length);
    }
    byte[] bytes = new byte[(int) length];
    file.read(position, ByteBuffer.wrap(bytes));
    return MemorySegment.ofArray(bytes);
  }

  /**
   * Part of a slice, for code that copies it in bulk or is native. That would end the process if it
   * met a mapped page of a file that was cut short, so the bytes are read into a buffer, which
   * lasts until this thread's next call.
   */
  public ByteBuffer readOut(ByteBuffer part) throws IOException {
    if (whole == null) {
      return part.duplicate();
    }
    int length = part.remaining();
    ByteBuffer buffer = KEPT.get();
    if (length > MAX_KEPT_BYTES) {
      buffer = ByteBuffer.allocateDirect(length);
    } else if (buffer == null || buffer.capacity() < length) {
      buffer = ByteBuffer.allocateDirect(Math.max(length + length / 2, 1 << 12));
      KEPT.set(buffer);
    }
    ByteBuffer copy = buffer.slice(0, length);
    file.read(MemorySegment.ofBuffer(part).address() - whole.address(), copy);
    return copy.flip();
  }

  private MemorySegment throughDisk(long from, long to) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(MAX_HEAP_BYTES / 4);
    try (TemporaryFile copy = TemporaryFile.scratch()) {
      for (long at = from; at < to; at += bytes.limit()) {
        file.read(at, bytes.clear().limit((int) Math.min(bytes.capacity(), to - at)));
        copy.append(bytes.flip());
      }
      return map(copy.channel());
    }
  }

  /** See {@link InputFile#requireUnchanged}. */
  public void requireUnchanged() throws IOException {
    file.requireUnchanged();
  }

  /** See {@link InputFile#prefetch}. */
  public void prefetch(long position, long length) {
    file.prefetch(position, length);
  }

  /** Gives mapped pages back, so that the process does not seem to grow with the file. */
  public void unload(long position, long length) {
    if (whole != null) {
      whole.asSlice(position, length).unload();
    }
  }
}
