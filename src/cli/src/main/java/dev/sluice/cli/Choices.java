package dev.sluice.cli;

import dev.sluice.cli.terminal.Printable;
import dev.sluice.formats.Format;
import dev.sluice.formats.InvalidOptionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads values that come from a fixed set, in any letter case. */
final class Choices {
  private Choices() {}

  /** A loop, as every command makes these lists at its start. */
  static List<String> names(Class<? extends Enum<?>> type) {
    var names = new ArrayList<String>();
    for (Enum<?> constant : type.getEnumConstants()) {
      names.add(Printable.name(constant));
    }
    return names;
  }

  static <E extends Enum<E>> E of(Class<E> type, String what, String typed) {
    E[] constants = type.getEnumConstants();
    List<String> names = names(type);
    int index = names.indexOf(typed.strip().toLowerCase(Locale.ROOT).replace('-', '_'));
    if (index < 0) {
      throw unknown(what, typed, names);
    }
    return constants[index];
  }

  /** A format of files. The command has Delta too, which the library's own message would omit. */
  static Format format(String typed) {
    try {
      return Format.named(typed);
    } catch (InvalidOptionException _) {
      throw unknown("format", typed, ReadFlags.FORMATS);
    }
  }

  private static UsageException unknown(String what, String typed, List<String> names) {
    return new UsageException(
        "unknown " + what + " '" + typed + "'. Use one of: " + String.join(", ", names));
  }

  /** Takes YAML 1.1's words too, as many people still write them. */
  static boolean truth(String what, String typed) {
    return switch (typed.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new UsageException(what + " must be true or false, not '" + typed + "'");
    };
  }
}
