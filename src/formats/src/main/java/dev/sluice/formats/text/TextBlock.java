package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Whole records of text, as bytes that should be UTF-8. Closing it frees them for reuse. */
public final class TextBlock implements AutoCloseable {
  /** Why a block in which {@link #firstInvalidByte} finds one cannot be read. */
  public static final String NOT_UTF_8 =
      "some bytes are not UTF-8; name the file's encoding with --encoding, such as windows-1252";

  /** Why a block that {@link #isOversized} cannot be read. */
  public static final String TOO_LONG =
      "a record is longer than the limit of 64 MB; is a closing quote missing?";

  static final int OVERSIZED = -1;

  private final TextBlocks owner;
  private final byte[] bytes;
  private final int length;
  private final long size;
  private final LineCount lines;
  private final boolean last;
  private boolean closed;

  TextBlock(TextBlocks owner, byte[] bytes, int length, long size, LineCount lines, boolean last) {
    this.owner = owner;
    this.bytes = bytes;
    this.length = length;
    this.size = size;
    this.lines = lines;
    this.last = last;
  }

  /** An array that starts with the text. */
  public byte[] bytes() {
    return bytes;
  }

  /** The text's length in bytes. Throws if the block is oversized. */
  public int length() {
    if (isOversized()) {
      throw new DataException(TOO_LONG);
    }
    return length;
  }

  /** Whether the block stands for a record that is too long to read. */
  public boolean isOversized() {
    return length == OVERSIZED;
  }

  /** Whether no block follows. */
  public boolean isLast() {
    return last;
  }

  /** The block's share of the stored file, in bytes. */
  public long size() {
    return size;
  }

  /** Records how many line breaks the block holds, for the blocks after it. */
  public void setLineCount(long count) {
    lines.set(count);
  }

  /** The number of the first line, from 1, once every earlier block has its line count. */
  public long firstLine() {
    return lines.before() + 1;
  }

  /** The index of the first byte that is not part of valid UTF-8, or -1. */
  public int firstInvalidByte() {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer text = ByteBuffer.wrap(bytes, 0, length());
    // The decoder's fast path ends at a call's first byte that is not ASCII, so calls are short.
    CharBuffer ignored = CharBuffer.allocate(512);
    CoderResult result;
    do {
      result = decoder.decode(text, ignored.clear(), true);
    } while (result.isOverflow());
    return result.isError() ? text.position() : -1;
  }

  /** How many line breaks come before an index. */
  public int linesBefore(int index) {
    int count = 0;
    for (int at = 0; at < index; at++) {
      count += Boundary.endsLine(bytes, at, length) ? 1 : 0;
    }
    return count;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      owner.recycle(bytes);
    }
  }
}
