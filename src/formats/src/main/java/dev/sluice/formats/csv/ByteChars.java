package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Gives FastCSV one char for each byte. No byte of a longer UTF-8 sequence is a separator, a quote
 * or a line break, so it finds the same cells, and their positions are positions in the bytes.
 */
final class ByteChars extends Reader {
  private final ByteBuffer bytes;
  private CharsetDecoder decoder = US_ASCII.newDecoder();
  private boolean ascii = true;
  private int shift;

  ByteChars(byte[] bytes, int length) {
    this.bytes = ByteBuffer.wrap(bytes, 0, length);
  }

  @Override
  public int read(char[] buffer, int offset, int length) {
    shift = bytes.position() - offset;
    if (!bytes.hasRemaining()) {
      return -1;
    }
    CharBuffer chars = CharBuffer.wrap(buffer, offset, length);
    if (decoder.decode(bytes, chars, false).isError()) {
      ascii = false;
      decoder = ISO_8859_1.newDecoder();
      decoder.decode(bytes, chars, false);
    }
    return chars.position() - offset;
  }

  /** The position in the bytes of an index in the buffer that was last filled. */
  int positionOf(int index) {
    return index + shift;
  }

  /** Whether all bytes so far were ASCII, and so valid UTF-8. */
  boolean wasAscii() {
    return ascii;
  }

  @Override
  public void close() {}
}
