package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** A few ASCII words, matched against bytes in any letter case. */
public final class Words {
  /** What people and programs write for a missing number, date or boolean. */
  public static final Words MISSING =
      new Words("na", "n/a", "#n/a", "#na", "n.a.", "<na>", "null", "none", "nil", "nat", "\\n");

  /** The word for true. */
  public static final Words TRUE = new Words("true");

  /** The word for false. */
  public static final Words FALSE = new Words("false");

  private final byte[][] words;

  /** For each first byte, a bit for each length that a word with it has. */
  private final int[] lengths = new int[256];

  /** Takes the words in lower case. */
  public Words(String... lowerCase) {
    words = new byte[lowerCase.length][];
    for (int i = 0; i < words.length; i++) {
      words[i] = lowerCase[i].getBytes(US_ASCII);
      lengths[words[i][0]] |= 1 << words[i].length;
      lengths[Character.toUpperCase(words[i][0])] |= 1 << words[i].length;
    }
  }

  /** Whether the bytes are one of the words. */
  public boolean contains(byte[] bytes, int from, int to) {
    return from < to && mayContain(bytes[from], to - from) && indexOf(bytes, from, to) >= 0;
  }

  /** False if no word has this first byte and this length, which is quick to tell. */
  public boolean mayContain(byte first, int length) {
    return ((lengths[first & 0xFF] >> length) & 1) != 0;
  }

  /** Which of the words the bytes are, or -1. */
  int indexOf(byte[] bytes, int from, int to) {
    for (int i = 0; i < words.length; i++) {
      if (words[i].length == to - from && matches(words[i], bytes, from)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean matches(byte[] word, byte[] bytes, int from) {
    for (int i = 0; i < word.length; i++) {
      byte letter = bytes[from + i];
      if (word[i] != (letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter)) {
        return false;
      }
    }
    return true;
  }

  static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
    return to - from >= prefix.length
        && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
  }

  /** The index of the first byte that is no space or tab; {@code to} if all are. */
  public static int trimStart(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && (bytes[at] == ' ' || bytes[at] == '\t')) {
      at++;
    }
    return at;
  }

  /** The index after the last byte that is no space or tab; {@code from} if all are. */
  public static int trimEnd(byte[] bytes, int from, int to) {
    int at = to;
    while (at > from && (bytes[at - 1] == ' ' || bytes[at - 1] == '\t')) {
      at--;
    }
    return at;
  }
}
