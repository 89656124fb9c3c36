package dev.sluice.formats.text;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into blocks of whole records, which threads can parse apart. The cuts depend on the
 * text alone.
 */
public final class TextBlocks implements Closeable {
  /** The longest record that can be read. */
  public static final int MAX_RECORD_BYTES = 64 << 20;

  /** Small, because types are guessed from it on one thread, before the JIT has compiled much. */
  private static final int FIRST_BLOCK_BYTES = 128 << 10;

  /** A block, its cells' positions and its vectors fit a core's cache together. */
  private static final int BLOCK_BYTES = 1 << 20;

  private final TextInput input;
  private final Boundary boundary;
  private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();
  private byte[] carried = new byte[0];
  private int blockBytes = FIRST_BLOCK_BYTES;
  private long storedBytes;
  private LineCount lines;
  private boolean ended;

  /** Cuts an input from its start, and takes it over. */
  public TextBlocks(TextInput input, Boundary boundary) {
    this(input, boundary, 0);
  }

  /** Cuts the rest of an input, of which some lines have been read. */
  public TextBlocks(TextInput input, Boundary boundary, long linesRead) {
    this.input = input;
    this.boundary = boundary;
    this.lines = new LineCount(linesRead);
  }

  /** The next block, or null at the end. Only the last may be empty. */
  public @Nullable TextBlock next() throws IOException {
    if (ended) {
      return null;
    }
    byte[] bytes =
        carried.length < blockBytes ? spare.poll() : new byte[carried.length + blockBytes];
    if (bytes == null) {
      bytes = new byte[blockBytes];
    }
    blockBytes = BLOCK_BYTES;
    System.arraycopy(carried, 0, bytes, 0, carried.length);
    int length = carried.length;
    while (true) {
      length += input.readNBytes(bytes, length, bytes.length - length);
      ended = length < bytes.length;
      int end = ended ? length : boundary.lastEnd(bytes, length);
      if (end > 0 || ended) {
        carried = Arrays.copyOfRange(bytes, end, length);
        return block(bytes, end);
      }
      if (length >= MAX_RECORD_BYTES) {
        ended = true;
        return block(new byte[0], TextBlock.OVERSIZED);
      }
      bytes = Arrays.copyOf(bytes, Math.min(2 * length, MAX_RECORD_BYTES));
    }
  }

  private TextBlock block(byte[] bytes, int length) {
    long size = input.storedBytesRead() - storedBytes;
    storedBytes += size;
    lines = lines.next();
    return new TextBlock(this, bytes, length, size, lines, ended);
  }

  void recycle(byte[] bytes) {
    if (bytes.length == BLOCK_BYTES) {
      spare.add(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
