package dev.sluice.pipeline.config;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keys of a map that end in the name of an environment, as {@code source_path_dev} does. */
final class EnvKeys {
  private final Keys keys;
  private final String env;

  /** For each stem, the environments that give it a value, with their keys. */
  private final Map<String, Map<String, String>> given = new HashMap<>();

  EnvKeys(Keys keys, String env, List<String> stems) {
    this.keys = keys;
    this.env = env;
    for (String key : keys.names()) {
      stems.stream()
          .filter(stem -> (key + "_").startsWith(stem + "_"))
          .max(Comparator.comparingInt(String::length))
          .filter(stem -> key.length() > stem.length() + 1)
          .ifPresent(stem -> add(stem, key.substring(stem.length() + 1), key));
    }
  }

  private void add(String stem, String suffix, String key) {
    // In bronze_database_quarantin_dev the middle is a slip, but pre_prod would recur.
    boolean slip =
        !suffix.equals(env)
            && suffix.endsWith("_" + env)
            && keys.names().stream().filter(name -> name.endsWith("_" + suffix)).count() == 1;
    if (!slip) {
      keys.ignore(key);
      if (keys.has(key)) {
        given.computeIfAbsent(stem, _ -> new TreeMap<>()).put(suffix, key);
      }
    }
  }

  /** The key for this run's environment. */
  String key(String stem) {
    return stem + "_" + env;
  }

  /** Whether any environment gives a value. */
  boolean has(String stem) {
    return given.containsKey(stem);
  }

  /** This environment's value. It is a fault if only others have the key. */
  @Nullable String text(String stem) {
    if (has(stem) && !keys.names().contains(key(stem))) {
      keys.faults()
          .add(
              "%s is missing; it is given only for %s"
                  .formatted(key(stem), String.join(" and ", others(stem).keySet())));
    }
    return keys.text(key(stem));
  }

  /** As {@link #text}, and having none is a fault too. */
  @Nullable String require(String stem) {
    String text = text(stem);
    if (text == null && (!has(stem) || keys.names().contains(key(stem)))) {
      keys.faults().add(key(stem) + " is missing");
    }
    return text;
  }

  /** As {@link #require}, except that the value of the only environment that has one will do. */
  @Nullable String requireAny(String stem) {
    Map<String, String> others = others(stem);
    if (keys.has(key(stem)) || others.size() != 1) {
      return require(stem);
    }
    String only = others.values().iterator().next();
    keys.faults().note("there is no " + key(stem) + ", so " + only + " is used");
    return keys.text(only);
  }

  private Map<String, String> others(String stem) {
    return given.getOrDefault(stem, Map.of());
  }
}
