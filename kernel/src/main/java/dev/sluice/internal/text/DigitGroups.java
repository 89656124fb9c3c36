package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Respells a number as people write it, {@code 1 234,5}, as programs do. For one thread. */
public final class DigitGroups {
  /** The most bytes of a number. */
  public static final int MAX_LENGTH = 400;

  private static final byte[] MINUS_SIGN = "\u2212".getBytes(UTF_8);
  private static final byte[][] GROUP_SPACES = {
    {' '}, {'\''}, "\u00A0".getBytes(UTF_8), "\u202F".getBytes(UTF_8), "\u2019".getBytes(UTF_8)
  };

  private final byte[] plain = new byte[MAX_LENGTH];
  private boolean grouped;

  /**
   * Drops the marks between groups of thousands, and makes the decimal mark a point.
   *
   * @return the length of the result in {@link #plain}, or -1 if a mark is out of place
   */
  public int respell(byte[] bytes, int from, int to, char decimalMark) {
    if (to - from > MAX_LENGTH) {
      return -1;
    }
    int length = 0;
    int at = from;
    if (Words.startsWith(bytes, at, to, MINUS_SIGN)) {
      plain[length++] = '-';
      at += MINUS_SIGN.length;
    } else if (at < to && (bytes[at] == '-' || bytes[at] == '+')) {
      plain[length++] = bytes[at++];
    }
    int start = length;
    int group = 0;
    grouped = false;
    while (at < to) {
      if (isDigit(bytes[at])) {
        plain[length++] = bytes[at++];
        group++;
        continue;
      }
      int gap = groupMarkLength(bytes, at, to, decimalMark);
      if (gap == 0) {
        break;
      }
      if (grouped ? group != 3 : (group == 0 || group > 3 || plain[start] == '0')) {
        return -1;
      }
      grouped = true;
      group = 0;
      at += gap;
    }
    if (grouped && group != 3) {
      return -1;
    }
    for (; at < to; at++) {
      if (bytes[at] == '.' && decimalMark != '.') {
        return -1;
      }
      plain[length++] = bytes[at] == decimalMark ? (byte) '.' : bytes[at];
    }
    return length;
  }

  private static int groupMarkLength(byte[] bytes, int at, int to, char decimalMark) {
    if (bytes[at] == '.' || bytes[at] == ',') {
      return bytes[at] == decimalMark ? 0 : 1;
    }
    for (byte[] space : GROUP_SPACES) {
      if (Words.startsWith(bytes, at, to, space)) {
        return space.length;
      }
    }
    return 0;
  }

  /** An array that starts with the last result, which may still be no number. */
  public byte[] plain() {
    return plain;
  }

  /** Whether the last number had groups. */
  public boolean wasGrouped() {
    return grouped;
  }

  public static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
