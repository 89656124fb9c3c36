package dev.sluice.formats.csv;

import static dev.sluice.formats.text.ByteWords.HIGH_BITS;
import static dev.sluice.formats.text.ByteWords.ONES;

import dev.sluice.formats.text.Boundary;
import dev.sluice.formats.text.ByteWords;

/**
 * Finds the last line break that is outside quotes. One thread does this for all, so it works
 * backwards from the end, where a closing quote is usually near.
 */
final class RecordBoundary implements Boundary {
  private final byte separator;
  private final byte quote;
  private final boolean padded;

  RecordBoundary(Dialect dialect) {
    separator = (byte) dialect.separator();
    quote = (byte) dialect.quote();
    padded = dialect.padded();
  }

  @Override
  public int lastEnd(byte[] bytes, int length) {
    int end = 0;
    for (int limit = LINES.lastEnd(bytes, length); limit > 0 && end == 0; ) {
      int lastQuote = previousQuote(bytes, limit);
      int outside = lastKnownOutside(bytes, lastQuote);
      end = outside > lastQuote ? limit : lastEndBetween(bytes, outside, limit);
      limit = LINES.lastEnd(bytes, outside);
    }
    return end;
  }

  /**
   * The last place known to be outside quotes, or 0. A lone quote after ordinary text either closes
   * a cell or is a plain character, as in 5" nail; either way what follows it is outside.
   */
  private int lastKnownOutside(byte[] bytes, int lastQuote) {
    for (int at = lastQuote; at > 0; at = previousQuote(bytes, at)) {
      if (bytes[at + 1] != quote && bytes[at - 1] != quote && !startsCell(bytes, at)) {
        return at + 1;
      }
    }
    return 0;
  }

  /** Goes forward from a place outside quotes, to a limit that follows a line break. */
  private int lastEndBetween(byte[] bytes, int from, int limit) {
    int end = 0;
    boolean inside = false;
    for (int at = from; at < limit; at++) {
      if (bytes[at] != quote) {
        end = !inside && (at == limit - 1 || Boundary.endsLine(bytes, at, limit)) ? at + 1 : end;
      } else if (inside && bytes[at + 1] == quote) {
        at++;
      } else {
        inside = !inside && startsCell(bytes, at);
      }
    }
    return end;
  }

  private boolean startsCell(byte[] bytes, int at) {
    int before = at - 1;
    while (padded && before >= 0 && isSpace(bytes[before])) {
      before--;
    }
    return before < 0 || bytes[before] == separator || isLineBreak(bytes[before]);
  }

  /** The index of the last quote before a limit, or -1. It tests 32 bytes at a time. */
  private int previousQuote(byte[] bytes, int limit) {
    long quotes = ONES * quote;
    int at = limit;
    for (; at >= 32; at -= 32) {
      long zeros =
          zeroBytes(ByteWords.get(bytes, at - 8) ^ quotes)
              | zeroBytes(ByteWords.get(bytes, at - 16) ^ quotes)
              | zeroBytes(ByteWords.get(bytes, at - 24) ^ quotes)
              | zeroBytes(ByteWords.get(bytes, at - 32) ^ quotes);
      if ((zeros & HIGH_BITS) != 0) {
        break;
      }
    }
    do {
      at--;
    } while (at >= 0 && bytes[at] != quote);
    return at;
  }

  private static long zeroBytes(long word) {
    return (word - ONES) & ~word;
  }

  private boolean isSpace(byte character) {
    return character != separator && (character == ' ' || character == '\t');
  }

  static boolean isLineBreak(byte character) {
    return character == '\n' || character == '\r';
  }
}
