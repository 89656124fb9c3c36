package dev.sluice.cli.terminal;

import java.util.Locale;
import org.jline.utils.WCWidth;

/** Makes text safe to show, and measures it in terminal cells. */
public final class Printable {
  private Printable() {}

  /** Spells out every character that could move the cursor, restyle or reorder what is shown. */
  public static String escape(String text) {
    var safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default -> safe.append(controlsDisplay(c) ? "\\u%04x".formatted((int) c) : c);
      }
    }
    return safe.toString();
  }

  private static boolean controlsDisplay(char c) {
    boolean separatesOrOverrides = c >= 0x2028 && c <= 0x202e;
    boolean isolates = c >= 0x2066 && c <= 0x2069;
    return Character.isISOControl(c) || separatesOrOverrides || isolates;
  }

  /** Escapes text, and cuts it to a width with an ellipsis. */
  public static String clip(String text, int width) {
    String safe = escape(text);
    int used = 0;
    int cut = 0;
    for (int i = 0; i < safe.length(); i = safe.offsetByCodePoints(i, 1)) {
      if (used < width) {
        cut = i;
      }
      used += width(safe.codePointAt(i));
      if (used > width) {
        return safe.substring(0, cut) + "…";
      }
    }
    return safe;
  }

  /** A count with its thousands separated: 1,234,567. */
  public static String count(long count) {
    // String.format would load the locale data, which costs a small run a tenth of its time.
    var digits = new StringBuilder(Long.toString(count));
    for (int i = digits.length() - 3; i > 0; i -= 3) {
      digits.insert(i, ',');
    }
    return digits.toString();
  }

  /** A count and its noun: "1 row", "2 rows". */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** A share to a tenth of a percent, which reads 0% or 100% only when it is exactly that. */
  public static String percent(long part, long whole) {
    if (part == 0 || part == whole) {
      return part == 0 ? "0%" : "100%";
    }
    long tenths = Math.round(1000.0 * part / whole);
    if (tenths == 0 || tenths == 1000) {
      return tenths == 0 ? "<0.1%" : ">99.9%";
    }
    return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + "%";
  }

  /** An enum constant as users type it. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static int width(String safe) {
    return safe.codePoints().map(Printable::width).sum();
  }

  private static int width(int codePoint) {
    return codePoint < 0x7f ? 1 : Math.max(0, WCWidth.wcwidth(codePoint));
  }

  static String alignLeft(String safe, int width) {
    return safe + " ".repeat(Math.max(0, width - width(safe)));
  }

  static String alignRight(String safe, int width) {
    return " ".repeat(Math.max(0, width - width(safe))) + safe;
  }
}
