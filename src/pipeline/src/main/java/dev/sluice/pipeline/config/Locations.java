package dev.sluice.pipeline.config;

import dev.sluice.formats.storage.StoragePaths;
import dev.sluice.internal.Spelling;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the paths that files name into absolute ones without dots. Where it cannot, it is a fault.
 */
final class Locations {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/?(?=/)");
  private static final Pattern WITH_KEYS = Pattern.compile("s3://[^/]*[:@]");
  private static final String HOLDS_KEYS =
      " may hold only a bucket and a key. Set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY or AWS_ENDPOINT_URL for the rest";

  private final String warehouse;
  private final @Nullable String baseDir;

  /** A longer prefix comes before any that it starts with. */
  private final Map<String, String> mappings = new TreeMap<>(Comparator.reverseOrder());

  Locations(Settings settings) {
    warehouse = absolute(settings.warehouse());
    baseDir = settings.baseDir();
    settings
        .pathMap()
        .forEach(
            (from, to) -> {
              mappings.put(normal(from), absolute(to));
              mappings.putIfAbsent(absolute(from), absolute(to));
            });
  }

  /** Without dots, doubled slashes or a slash at the end. */
  static String normal(String path) {
    if (StoragePaths.isObject(path)) {
      return StoragePaths.normal("s3" + path.substring(path.indexOf(':')));
    }
    Matcher scheme = SCHEME.matcher(path);
    int start = scheme.lookingAt() ? scheme.end() : 0;
    return path.substring(0, start) + Path.of(path.substring(start)).normalize();
  }

  private static boolean isUri(String path) {
    return SCHEME.matcher(path).lookingAt();
  }

  private static String absolute(String path) {
    return normal(isUri(path) ? path : Path.of(path).toAbsolutePath().toString());
  }

  /** Whether a path is a folder or lies in it. */
  static boolean isWithin(String path, String folder) {
    return (path + "/").startsWith(folder.endsWith("/") ? folder : folder + "/");
  }

  /** Java would take {@code dbfs:/lake} or {@code s3:/lake} for a folder in the current one. */
  void checkWarehouse(String written, Faults faults) {
    String named = "the warehouse " + Spelling.quote(written);
    if (isUri(warehouse) && !StoragePaths.isObject(warehouse)) {
      faults.add(named + " is neither a folder of this machine nor s3://BUCKET/KEY");
    } else if (WITH_KEYS.matcher(warehouse).lookingAt()) {
      faults.add(named + HOLDS_KEYS);
    }
  }

  /** The folder of a table whose names are known to be plain. */
  String inWarehouse(List<String> names) {
    return normal(warehouse + "/" + String.join("/", names));
  }

  @Nullable String toRead(String key, String written, Faults faults) {
    return locate(key, written, faults, /* writes= */ false);
  }

  @Nullable String toWrite(String key, String written, Faults faults) {
    return locate(key, written, faults, /* writes= */ true);
  }

  private @Nullable String locate(String key, String written, Faults faults, boolean writes) {
    String named = key + " " + Spelling.quote(written);
    try {
      String base = baseDir != null ? baseDir : faults.file() + "/..";
      String resolved = absolute(isUri(written) ? written : StoragePaths.resolve(base, written));
      String mapped = mapped(normal(written));
      mapped = mapped != null ? mapped : mapped(resolved);
      String path = mapped != null ? mapped : resolved;
      if (isUri(path) && !StoragePaths.isObject(path)) {
        faults.add(
            named + " is not on this machine or in S3; give it a folder with --map-path FROM=TO");
      } else if (WITH_KEYS.matcher(path).lookingAt() || WITH_KEYS.matcher(resolved).lookingAt()) {
        // Even a path that is mapped away is recorded in its table.
        faults.add(named + HOLDS_KEYS);
      } else if (Placeholders.refuse(key, written, path, faults)) {
        return null;
      } else if (writes
          && mapped == null
          && (!isWithin(path, warehouse) || path.equals(warehouse))) {
        faults.add(
            named + " is outside the warehouse. To write there, cover it with --map-path FROM=TO");
      } else {
        return path;
      }
    } catch (InvalidPathException e) {
      faults.add(named + " is no path: " + e.getReason());
    }
    return null;
  }

  private @Nullable String mapped(String path) {
    for (Map.Entry<String, String> mapping : mappings.entrySet()) {
      if (isWithin(path, mapping.getKey())) {
        String mapped =
            normal(mapping.getValue() + "/" + path.substring(mapping.getKey().length()));
        return isWithin(mapped, mapping.getValue()) ? mapped : null;
      }
    }
    return null;
  }
}
