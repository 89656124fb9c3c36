package dev.sluice.pipeline.config;

import dev.sluice.internal.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A map in a configuration file. It remembers which keys were asked for, so that {@link #finish}
 * can refuse the others. A null, blank or empty value counts as none.
 */
final class Keys {
  private final Map<String, @Nullable Object> entries;
  private final String owner;
  private final Faults faults;
  private final Set<String> known = new LinkedHashSet<>();

  /**
   * Reads a map.
   *
   * @param owner what messages call it
   */
  Keys(@Nullable Object value, String owner, Faults faults) {
    this(value, owner, faults, new LinkedHashMap<>());
  }

  private Keys(
      @Nullable Object value, String owner, Faults faults, Map<String, @Nullable Object> entries) {
    this.entries = entries;
    this.owner = owner;
    this.faults = faults;
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> entries.put(String.valueOf(key), item));
      if (entries.size() < map.size()) {
        faults.add(owner + " has a key twice");
      }
    } else if (!isNone(value)) {
      faults.add(owner + " must be a map of keys and values");
    }
  }

  /** Spark's options go by any letter case. */
  static Keys ofOptions(@Nullable Object value, String owner, Faults faults) {
    return new Keys(value, owner, faults, new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
  }

  static boolean isNone(@Nullable Object value) {
    return switch (value) {
      case null -> true;
      case String text -> text.isBlank();
      case Collection<?> items -> items.isEmpty();
      case Map<?, ?> map -> map.isEmpty();
      default -> false;
    };
  }

  Faults faults() {
    return faults;
  }

  List<String> names() {
    return List.copyOf(entries.keySet());
  }

  /** Whether a key has a value. Unlike the other look-ups, this does not make the key known. */
  boolean has(String key) {
    return !isNone(entries.get(key));
  }

  @Nullable Object value(String key) {
    known.add(key);
    return has(key) ? entries.get(key) : null;
  }

  /** A scalar, without the spaces around it. */
  @Nullable String text(String key) {
    String text = verbatim(key);
    return text == null || text.isBlank() ? null : text.strip();
  }

  /** A scalar as it stands, for which a space or a tab is a value. */
  @Nullable String verbatim(String key) {
    known.add(key);
    Object value = entries.get(key);
    if (value instanceof Map<?, ?> || value instanceof Collection<?>) {
      if (has(key)) {
        faults.add(key + " must be a single value");
      }
      return null;
    }
    return value == null ? null : value.toString();
  }

  boolean flag(String key, boolean otherwise) {
    String text = text(key);
    if (text != null && !text.toLowerCase(Locale.ROOT).matches("true|false")) {
      faults.add(key + " must be true or false, not " + Spelling.quote(text));
    }
    return text == null ? otherwise : Boolean.parseBoolean(text);
  }

  /** One scalar, or a list of them. */
  List<String> texts(String key) {
    Object value = value(key);
    List<String> texts = new ArrayList<>();
    for (Object item : value instanceof List<?> list ? list : Collections.singletonList(value)) {
      if (item instanceof Map<?, ?> || item instanceof Collection<?>) {
        faults.add(
            key + " must be a string or a list of strings. In YAML, quote one that holds ': '");
      } else if (item != null && !isNone(item)) {
        texts.add(item.toString().strip());
      }
    }
    return texts;
  }

  /** Names with commas between them, or in a list. */
  List<String> columns(String key) {
    return texts(key).stream()
        .flatMap(text -> Stream.of(text.split(",")))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  Keys map(String key) {
    return new Keys(value(key), key, faults);
  }

  void ignore(String... keys) {
    known.addAll(List.of(keys));
  }

  void ignore(Predicate<String> keys) {
    entries.keySet().stream().filter(keys).forEach(known::add);
  }

  void refuse(String key, String reason) {
    if (value(key) != null) {
      faults.add(key + " is refused: " + reason);
    }
  }

  /** Refuses every key that was neither asked for nor ignored. */
  void finish() {
    Map<String, @Nullable Object> unknown =
        entries instanceof TreeMap<String, @Nullable Object> anyCase
            ? new TreeMap<>(anyCase)
            : new LinkedHashMap<>(entries);
    known.forEach(unknown::remove);
    for (String key : unknown.keySet()) {
      faults.add(
          "%s has the key %s, which Sluice does not know%s"
              .formatted(owner, Spelling.quote(key), hint(key, known)));
    }
  }

  /** The end of a message about a name that is none of some others. */
  static String hint(String name, Collection<String> others) {
    return Spelling.nearest(name, others).map(near -> "; did you mean " + near + "?").orElse("");
  }
}
