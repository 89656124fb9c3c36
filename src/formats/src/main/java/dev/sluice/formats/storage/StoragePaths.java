package dev.sluice.formats.storage;

import java.nio.file.Path;
import java.util.Locale;

/** Paths as text. {@link Path} would fold the two slashes of {@code s3://bucket} into one. */
public final class StoragePaths {
  private static final String AFTER_SCHEME = "://";

  private StoragePaths() {}

  /** What stands before {@code ://}, in lower case, or the empty string for a local path. */
  public static String scheme(String path) {
    int end = path.indexOf(AFTER_SCHEME);
    return end > 0 && path.substring(0, end).matches("[A-Za-z][A-Za-z0-9+.-]+")
        ? path.substring(0, end).toLowerCase(Locale.ROOT)
        : "";
  }

  /** Whether a path lies in S3, under its own scheme or Hadoop's. */
  public static boolean isObject(String path) {
    String scheme = scheme(path);
    return scheme.equals("s3") || scheme.equals("s3a");
  }

  /** A name inside a folder, whose path may end in a slash. */
  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** Where a path leads that is written in a file, if it is relative to that file's folder. */
  public static String beside(String file, String path) {
    return resolve(file.substring(0, file.lastIndexOf('/') + 1), path);
  }

  /** Where a path leads from a folder. */
  public static String resolve(String folder, String path) {
    if (path.startsWith("/") || !scheme(path).isEmpty()) {
      return path;
    }
    return scheme(folder).isEmpty()
        ? Path.of(folder).resolve(path).toString()
        : normal(child(folder, path));
  }

  /** Without dots, doubled slashes or a slash at the end. Dots never climb out of a bucket. */
  public static String normal(String path) {
    if (scheme(path).isEmpty()) {
      return Path.of(path).normalize().toString();
    }
    int slash = path.indexOf('/', path.indexOf(AFTER_SCHEME) + AFTER_SCHEME.length());
    if (slash < 0) {
      return path;
    }
    String key = Path.of(path.substring(slash)).normalize().toString();
    return path.substring(0, slash) + (key.equals("/") ? "" : key);
  }
}
