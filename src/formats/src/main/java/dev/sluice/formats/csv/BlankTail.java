package dev.sluice.formats.csv;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Leaves out the blank rows that end a file, of which a spreadsheet may save a million. Higher up
 * they are rows of NULLs, so each run of blank bytes is held back until its end shows which it is.
 * One empty line after them, which no spreadsheet writes, is how {@link CsvSink} says to keep them.
 */
final class BlankTail extends InputStream {
  private static final int PIECE_BYTES = 8 << 10;

  private final PushbackInputStream text;
  private final byte separator;
  private final boolean oneColumn;
  private InputStream released = nullInputStream();
  private boolean followsCell;
  private long rowsAtEnd;

  /** Reads text that starts with a row. With one column, blank rows are NULLs: only counted. */
  BlankTail(InputStream text, Layout layout) {
    this.text = new PushbackInputStream(text, PIECE_BYTES);
    this.separator = (byte) layout.dialect().separator();
    this.oneColumn = layout.names().size() == 1;
  }

  /** How many blank rows ended the file, once it has been read. */
  long rowsAtEnd() {
    return rowsAtEnd;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = released.read(bytes, offset, length);
    if (count >= 0) {
      return count;
    }
    count = text.read(bytes, offset, length);
    if (count <= 0) {
      return count;
    }
    int end = offset + count;
    while (end > offset && isBlank(bytes[end - 1])) {
      end--;
    }
    followsCell |= end > offset;
    if (end < offset + count) {
      released.close();
      released = settle(Arrays.copyOfRange(bytes, end, offset + count));
    }
    return end > offset ? end - offset : read(bytes, offset, length);
  }

  /** Reads a run of blank bytes to its end, and gives the part that is passed on. */
  private InputStream settle(byte[] start) throws IOException {
    Run run = new Run();
    run.count(start);
    byte[] piece = nextPiece(run);
    InputStream held =
        new SequenceInputStream(
            new ByteArrayInputStream(start),
            piece.length < PIECE_BYTES ? new ByteArrayInputStream(piece) : deflated(piece, run));
    int next = text.read();
    if (next >= 0) {
      text.unread(next);
      return held;
    }
    boolean marked = !oneColumn && run.endsInOneEmptyLine();
    rowsAtEnd = marked ? 0 : run.rows;
    return oneColumn || marked
        ? held
        : BoundedInputStream.builder().setInputStream(held).setMaxCount(run.restOfRow).get();
  }

  /** Holds the rest of a long run, whose rows repeat, in a thousandth of its size or so. */
  private InputStream deflated(byte[] first, Run run) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream packer = new DeflaterOutputStream(packed)) {
      for (byte[] piece = first; piece.length > 0; piece = nextPiece(run)) {
        packer.write(piece);
      }
    }
    return new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray()));
  }

  private byte[] nextPiece(Run run) throws IOException {
    byte[] bytes = text.readNBytes(PIECE_BYTES);
    int end = 0;
    while (end < bytes.length && isBlank(bytes[end])) {
      end++;
    }
    text.unread(bytes, end, bytes.length - end);
    byte[] piece = Arrays.copyOf(bytes, end);
    run.count(piece);
    return piece;
  }

  private boolean isBlank(byte character) {
    return isBlank(character, separator);
  }

  /** Whether the last of some lines, each ended by LF, would be taken for a blank row. */
  static boolean endsInBlankRow(byte[] lines, int length, byte separator) {
    boolean hasSeparator = false;
    for (int at = length - 2; at >= 0 && lines[at] != '\n'; at--) {
      if (!isBlank(lines[at], separator)) {
        return false;
      }
      hasSeparator |= lines[at] == separator;
    }
    return hasSeparator;
  }

  private static boolean isBlank(byte character, byte separator) {
    return character == separator
        || character == ' '
        || character == '\t'
        || RecordBoundary.isLineBreak(character);
  }

  /** The measures of a run: the bytes that end the row before it, then its own rows. */
  private final class Run {
    private long restOfRow;
    private long rows;
    private boolean inRowBefore = followsCell;
    private boolean rowCounted;

    /** The last three bytes, with the latest lowest. */
    private int recent;

    void count(byte[] blanks) {
      for (byte character : blanks) {
        boolean breaksLine = RecordBoundary.isLineBreak(character);
        if (inRowBefore) {
          restOfRow++;
          inRowBefore = !breaksLine;
        } else if (!rowCounted && showsRow(character)) {
          rows++;
          rowCounted = true;
        }
        rowCounted &= !breaksLine;
        recent = recent << Byte.SIZE | character;
      }
    }

    boolean endsInOneEmptyLine() {
      return rows > 0
          && (short) recent == ('\n' << Byte.SIZE | '\n')
          && !RecordBoundary.isLineBreak((byte) (recent >> Short.SIZE));
    }

    /** With several columns, a line without a separator is no row. */
    private boolean showsRow(byte character) {
      return oneColumn ? (byte) recent != '\r' || character != '\n' : character == separator;
    }
  }

  @Override
  public void close() throws IOException {
    released.close();
    text.close();
  }
}
