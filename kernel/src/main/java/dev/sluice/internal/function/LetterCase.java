package dev.sluice.internal.function;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Changes the case of letters, by Unicode's rules for no language in particular. */
public final class LetterCase implements Kernel {
  public static final Kernel UPPER = new LetterCase('a', text -> text.toUpperCase(Locale.ROOT));
  public static final Kernel LOWER = new LetterCase('A', LetterCase::lower);

  /** Each word between spaces starts with a capital, and goes on in lower case. */
  public static final Kernel CAPITALIZED = Kernel.perRow(LetterCase::capitalize).total(10);

  /** Besides marks and modifiers, these may stand within a word and not affect its case. */
  private static final String WORD_PUNCTUATION = "'.:\u00b7\u0387\u2018\u2019\u2024\u2027";

  private static final int CASE_BIT = 'a' ^ 'A';

  /** The first code point that takes more than two bytes. */
  private static final int PAIRS = 0x800;

  /** Stands in the table for a character whose change is not one of two bytes for two. */
  private static final char SPECIAL = 1;

  private final char firstLetter;
  private final UnaryOperator<String> unicode;

  /**
   * What each character of two bytes becomes, or 0 if not yet known. Threads that race store the
   * same.
   */
  private final char[] pairs = new char[PAIRS];

  private LetterCase(char firstLetter, UnaryOperator<String> unicode) {
    this.firstLetter = firstLetter;
    this.unicode = unicode;
  }

  @Override
  public Traits traits() {
    return Traits.UNKNOWN.failing(false).costing(4);
  }

  /** Converts all the bytes at once as if they were ASCII, then mends the rows that are not. */
  @Override
  public void apply(Slots[] in, Slots out) {
    Slots text = in[0];
    long used = 0;
    for (int i = 0; i < out.count; i++) {
      used += text.length(i);
    }
    byte[] source = text.bytes;
    if (4 * used < text.byteCount) {
      // These are small slices of longer texts.
      Kernel.perRow((texts, copies, i) -> copies.copy(i, texts[0], i)).apply(in, out);
      source = out.bytes;
    } else {
      out.reserve(text.byteCount);
      System.arraycopy(text.starts, 0, out.starts, 0, out.count);
      System.arraycopy(text.ends, 0, out.ends, 0, out.count);
    }
    if (!flipAscii(source, out.bytes, out.byteCount)) {
      Kernel.perRow(this::mend).apply(in, out);
    }
  }

  /** Copies bytes with the case of these letters flipped, and says whether all were ASCII. */
  private boolean flipAscii(byte[] source, byte[] target, int length) {
    long fromFirst = Bits.repeated((byte) (0x80 - firstLetter));
    long pastLast = Bits.repeated((byte) (0x80 - firstLetter - 26));
    long seen = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      long word = Utf8.word(source, at);
      long low = word & ~Utf8.HIGH_BITS;
      long letters = (low + fromFirst) & ~(low + pastLast) & ~word & Utf8.HIGH_BITS;
      Utf8.setWord(target, at, word ^ (letters >>> 2));
      seen |= word;
    }
    return (seen & Utf8.HIGH_BITS) == 0;
  }

  /** Reads the input, as rows may share their bytes. */
  private void mend(Slots[] in, Slots out, int i) {
    byte[] bytes = in[0].bytes;
    int end = in[0].ends[i];
    int shift = out.starts[i] - in[0].starts[i];
    for (int at = in[0].starts[i]; at < end; ) {
      long beyondAscii = Utf8.head(bytes, at, end - at) & Utf8.HIGH_BITS;
      at += Long.numberOfTrailingZeros(beyondAscii) / Byte.SIZE;
      if (beyondAscii != 0) {
        char changed =
            Utf8.startsPair(bytes, at, end)
                ? change((bytes[at] & 0x1F) << 6 | (bytes[at + 1] & 0x3F))
                : SPECIAL;
        if (changed == SPECIAL) {
          out.setString(i, unicode.apply(in[0].string(i)));
          return;
        }
        out.bytes[shift + at++] = (byte) (0xC0 | changed >> 6);
        out.bytes[shift + at++] = (byte) (0x80 | (changed & 0x3F));
      }
    }
  }

  private char change(int character) {
    if (pairs[character] == 0) {
      String changed = unicode.apply(Character.toString(character));
      char first = changed.charAt(0);
      pairs[character] =
          changed.length() == 1 && first > Byte.MAX_VALUE && first < PAIRS && character != 'Σ'
              ? first
              : SPECIAL;
    }
    return pairs[character];
  }

  private static void capitalize(Slots[] in, Slots out, int i) {
    if (!Utf8.isAscii(in[0].bytes, in[0].starts[i], in[0].ends[i])) {
      out.setString(i, capitalized(in[0].string(i)));
      return;
    }
    out.copy(i, in[0], i);
    byte[] bytes = out.bytes;
    for (int at = out.starts[i], before = ' '; at < out.ends[i]; before = bytes[at++]) {
      int small = bytes[at] | CASE_BIT;
      if (small >= 'a' && small <= 'z') {
        bytes[at] = (byte) (before == ' ' ? small ^ CASE_BIT : small);
      }
    }
  }

  private static String capitalized(String text) {
    String[] words = text.split(" ", -1);
    Arrays.setAll(words, w -> words[w].isEmpty() ? "" : titleCase(words[w]));
    return String.join(" ", words);
  }

  private static String titleCase(String word) {
    String first = Character.toString(word.codePointAt(0));
    String rest = lower(word).substring(first.toLowerCase(Locale.ROOT).length());
    String upper = first.toUpperCase(Locale.ROOT);
    // A ligature becomes several letters, of which only the first is a capital.
    return upper.length() > first.length()
        ? upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT) + rest
        : Character.toString(Character.toTitleCase(word.codePointAt(0))) + rest;
  }

  /** Java finds a final sigma by word breaks. Unicode, by the letters beside it. */
  private static String lower(String text) {
    if (text.indexOf('Σ') < 0) {
      return text.toLowerCase(Locale.ROOT);
    }
    int[] characters = text.codePoints().toArray();
    for (int k = 0; k < characters.length; k++) {
      if (characters[k] == 'Σ') {
        characters[k] =
            meetsLetter(characters, k, -1) && !meetsLetter(characters, k, 1) ? 'ς' : 'σ';
      }
    }
    return new String(characters, 0, characters.length).toLowerCase(Locale.ROOT);
  }

  private static boolean meetsLetter(int[] characters, int from, int step) {
    for (int k = from + step; k >= 0 && k < characters.length; k += step) {
      int c = characters[k];
      if (!isCaseIgnorable(c)) {
        return Character.isLowerCase(c) || Character.isUpperCase(c) || Character.isTitleCase(c);
      }
    }
    return false;
  }

  private static boolean isCaseIgnorable(int character) {
    return switch (Character.getType(character)) {
      case Character.NON_SPACING_MARK,
          Character.ENCLOSING_MARK,
          Character.FORMAT,
          Character.MODIFIER_LETTER,
          Character.MODIFIER_SYMBOL ->
          true;
      default -> WORD_PUNCTUATION.indexOf(character) >= 0;
    };
  }
}
