package dev.sluice.formats.ipc;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * LZ4 frames whose blocks refer back to earlier blocks, as Arrow C++ and so every Feather file from
 * pandas has them. The native decoder knows only independent blocks, and Arrow falls back to a Java
 * one that is many times slower. So each block is made independent: the bytes that it may refer to
 * are put in front of its first literals.
 */
final class LinkedLz4 {
  private static final int MAGIC = 0x184D2204;

  /** Version 1 with linked blocks, and no checksums, size or dictionary. */
  private static final byte FLAGS = 0x40;

  private static final int HEADER = 7;
  private static final int WINDOW = 65_535;
  private static final int MAX_BLOCK = 4 << 20;

  private LinkedLz4() {}

  static boolean isLinked(ArrowBuf frame) {
    return frame.capacity() > HEADER && frame.getInt(0) == MAGIC && frame.getByte(4) == FLAGS;
  }

  static ArrowBuf inflate(ArrowBuf frame, long length, BufferAllocator allocator) {
    LZ4SafeDecompressor decoder = LZ4Factory.fastestInstance().safeDecompressor();
    ArrowBuf out = allocator.buffer(length);
    try {
      ByteBuffer scratch = ByteBuffer.allocate(0);
      long written = 0;
      long at = HEADER;
      for (int word = frame.getInt(at); word != 0; word = frame.getInt(at)) {
        int size = word & Integer.MAX_VALUE;
        at += Integer.BYTES;
        Damage.unless(
            size <= Math.min(MAX_BLOCK, frame.capacity() - at), "an LZ4 block is cut off");
        if (word < 0) {
          Damage.unless(size <= length - written, "a buffer claims a false length");
          out.setBytes(written, frame, at, size);
          written += size;
        } else {
          int window = (int) Math.min(WINDOW, written);
          int room = window + (int) Math.min(MAX_BLOCK, length - written);
          if (scratch.capacity() < size + 2 * WINDOW) {
            scratch = ByteBuffer.allocate(size + 3 * WINDOW);
          }
          ByteBuffer target = out.nioBuffer(written - window, room);
          prepend(target.slice(0, window), frame.nioBuffer(at, size), scratch.clear());
          written += decoder.decompress(scratch, 0, scratch.position(), target, 0, room) - window;
        }
        at += size;
      }
      Damage.unless(written == length, "a buffer claims a false length");
      return out.writerIndex(length);
    } catch (RuntimeException e) {
      out.close();
      throw e;
    }
  }

  /** A block opens with a count of literals: four bits, then bytes to add while those are full. */
  private static void prepend(ByteBuffer literals, ByteBuffer block, ByteBuffer out) {
    int token = block.get() & 0xFF;
    int count = token >>> 4;
    for (boolean more = count == 15; more; ) {
      int extra = block.get() & 0xFF;
      count += extra;
      more = extra == 255;
    }
    count += literals.remaining();
    out.put((byte) (Math.min(count, 15) << 4 | (token & 15)));
    for (int rest = count - 15; rest >= 0; rest -= 255) {
      out.put((byte) Math.min(rest, 255));
    }
    out.put(literals).put(block);
  }
}
