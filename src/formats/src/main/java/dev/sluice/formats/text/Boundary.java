package dev.sluice.formats.text;

/** Finds where text can be cut between two records. */
public interface Boundary {
  /** Cuts after a line break: LF, CRLF or CR. */
  Boundary LINES =
      (bytes, length) -> {
        int end = length;
        while (end > 0 && !endsLine(bytes, end - 1, length)) {
          end--;
        }
        return end;
      };

  /** Where the last whole record ends in text that starts with a record; 0 if there is none. */
  int lastEnd(byte[] bytes, int length);

  /** Whether a byte is the last of a line break. A CR at the very end may be half of a CRLF. */
  static boolean endsLine(byte[] bytes, int index, int length) {
    return bytes[index] == '\n'
        || (bytes[index] == '\r' && index + 1 < length && bytes[index + 1] != '\n');
  }
}
