package dev.sluice.formats.ipc;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import com.github.luben.zstd.Zstd;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;

/** How the buffers of an Arrow file or stream are compressed. */
public enum Compression {
  /** Readers can map the file and use it in place. */
  NONE,
  /** LZ4 frames. */
  LZ4,
  /** Zstandard. */
  ZSTD;

  /** The most that a byte can grow to in each format. */
  private static final long LZ4_RATIO = 255;

  private static final long ZSTD_RATIO = 32_768;

  CompressionCodec codec() {
    return switch (this) {
      case NONE -> NoCompressionCodec.INSTANCE;
      case LZ4 -> CommonsCompressionFactory.INSTANCE.createCodec(CodecType.LZ4_FRAME);
      case ZSTD -> CommonsCompressionFactory.INSTANCE.createCodec(CodecType.ZSTD);
    };
  }

  /** A new buffer with the bytes that {@code stored} stands for, up to its writer index. */
  static ArrowBuf inflate(CodecType type, ArrowBuf stored, BufferAllocator allocator) {
    long length = stored.getLong(0);
    if (length == -1) { // It would not shrink, so it was left as it was.
      ArrowBuf frame = stored.slice(Long.BYTES, stored.capacity() - Long.BYTES);
      frame.getReferenceManager().retain();
      return frame;
    }
    try (ArrowBuf copy = allocator.buffer(stored.capacity())) {
      copyByWords(Segments.of(stored), Segments.of(copy));
      return decode(type, copy.slice(0, stored.capacity()), length, allocator);
    }
  }

  /**
   * A mapped page of a file that was cut short gives plain Java code an error, but ends the process
   * in a codec or a bulk copy.
   */
  private static void copyByWords(MemorySegment source, MemorySegment target) {
    MemorySegment from = Segments.local(source);
    MemorySegment to = Segments.local(target);
    long last = from.byteSize() - Long.BYTES;
    for (long at = 0; at < last; at += Long.BYTES) {
      to.set(JAVA_LONG_UNALIGNED, at, from.get(JAVA_LONG_UNALIGNED, at));
    }
    to.set(JAVA_LONG_UNALIGNED, last, from.get(JAVA_LONG_UNALIGNED, last));
  }

  private static ArrowBuf decode(
      CodecType type, ArrowBuf stored, long length, BufferAllocator allocator) {
    ArrowBuf frame = stored.slice(Long.BYTES, stored.capacity() - Long.BYTES);
    Damage.unless(length >= 0 && couldHold(type, frame, length), "a buffer claims a false length");
    if (type == CodecType.LZ4_FRAME && LinkedLz4.isLinked(frame)) {
      return LinkedLz4.inflate(frame, length, allocator);
    }
    stored.getReferenceManager().retain(); // The codec releases its input when it succeeds.
    try {
      return CommonsCompressionFactory.INSTANCE.createCodec(type).decompress(allocator, stored);
    } catch (RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  private static boolean couldHold(CodecType type, ArrowBuf frame, long length) {
    if (type == CodecType.LZ4_FRAME) {
      return length <= frame.capacity() * LZ4_RATIO;
    }
    int header = (int) Math.min(frame.capacity(), 32);
    long declared = length == 0 ? 0 : Zstd.getFrameContentSize(frame.nioBuffer(0, header));
    return (declared < 0 || declared == length) && length <= frame.capacity() * ZSTD_RATIO;
  }
}
