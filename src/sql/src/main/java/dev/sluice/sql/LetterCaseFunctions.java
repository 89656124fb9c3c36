package dev.sluice.sql;

import static dev.sluice.sql.Type.STRING;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Functions that change the case of letters, by Unicode's rules for no language in particular. */
final class LetterCaseFunctions {
  /** Besides marks and modifiers, these may stand within a word and not affect its case. */
  private static final String WORD_PUNCTUATION = "'.:\u00b7\u0387\u2018\u2019\u2024\u2027";

  private LetterCaseFunctions() {}

  static void define(Functions f) {
    f.add("upper/ucase(text)", c -> changeCase(c, 'a', text -> text.toUpperCase(Locale.ROOT)));
    f.add("lower/lcase(text)", c -> changeCase(c, 'A', LetterCaseFunctions::lower));
    f.add(
        "initcap(text)",
        STRING,
        List.of(STRING),
        (in, out, i) -> out.setString(i, capitalized(in[0].string(i))));
  }

  /** Converts all the bytes at once as if they were ASCII, then mends the rows that are not. */
  private static Expr changeCase(Call c, char firstLetter, UnaryOperator<String> unicode) {
    Kernel mend =
        Kernel.perRow(
            (in, out, i) -> {
              if (!Utf8.isAscii(in[0].bytes, in[0].starts[i], in[0].ends[i])) {
                out.setString(i, unicode.apply(in[0].string(i)));
              }
            });
    return c.strict(
        STRING,
        (in, out) -> {
          Slots text = in[0];
          out.reserve(text.byteCount);
          Utf8.flipCase(text.bytes, out.bytes, text.byteCount, firstLetter);
          System.arraycopy(text.starts, 0, out.starts, 0, out.count);
          System.arraycopy(text.ends, 0, out.ends, 0, out.count);
          if (!Utf8.isAscii(text)) {
            mend.apply(in, out);
          }
        },
        c.text(0));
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

  /** Java finds a final sigma by word breaks. Unicode, and so Spark, by the letters beside it. */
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
