package dev.sluice.sql.pattern;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The characters that a literal, a class or an escape matches. Java is asked about each of them
 * once, so no class is parsed here. Threads may race, as they store the same.
 */
final class CharacterSet implements RegexTree {
  private static final int ASCII = 128;
  private static final byte ABSENT = 1;
  private static final byte PRESENT = 2;

  /** What cannot reach beyond ASCII: no negation, property or numbered character. */
  private static final Pattern WITHIN_ASCII =
      Pattern.compile("(?!\\.$)(?:[\\p{ASCII}&&[^\\\\^]]|\\\\[dswtnrf \\p{Punct}])++");

  /** Its one character if that is written plainly, or else -1. */
  final int literal;

  final boolean withinAscii;
  private final @Nullable Pattern pattern;

  /** The answers so far, for ASCII at first, and for every {@code char} once another is met. */
  private byte[] answers;

  CharacterSet(int literal) {
    this.literal = literal;
    withinAscii = literal < ASCII;
    pattern = null;
    answers = new byte[0];
  }

  CharacterSet(String atom, int flags) {
    literal = -1;
    withinAscii = WITHIN_ASCII.matcher(atom).matches();
    pattern = Pattern.compile(atom, flags);
    answers = new byte[ASCII];
  }

  boolean contains(int c) {
    if (pattern == null || (withinAscii && c >= ASCII)) {
      return c == literal;
    } else if (c > Character.MAX_VALUE) {
      return pattern.matcher(Character.toString(c)).matches();
    }
    byte[] known = answers;
    if (c >= known.length) {
      known = new byte[Character.MAX_VALUE + 1];
      answers = known;
    }
    if (known[c] == 0) {
      known[c] = pattern.matcher(Character.toString(c)).matches() ? PRESENT : ABSENT;
    }
    return known[c] == PRESENT;
  }

  /** For each byte, whether it is an ASCII character of the set. */
  boolean[] asciiTable() {
    boolean[] table = new boolean[1 << Byte.SIZE];
    for (int c = 0; c < ASCII; c++) {
      table[c] = contains(c);
    }
    return table;
  }
}
