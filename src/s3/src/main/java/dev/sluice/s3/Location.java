package dev.sluice.s3;

import dev.sluice.formats.storage.StorageException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path, taken apart. It is no URI: all that follows the bucket is the key, with no escapes.
 *
 * @param scheme as it was typed, so that listed paths start with their folder's
 */
record Location(String scheme, String bucket, String key) {
  private static final Pattern PATH =
      Pattern.compile("(s3a?)://([\\w.-]+)(?:/(.*))?", Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

  static Location of(String path) throws StorageException {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      // What stands in the bucket's place may be a pair of keys, so it is not repeated.
      throw new StorageException(
          "s3://…",
          "a path is s3://BUCKET/KEY, with only letters, digits, dots and hyphens in the bucket."
              + " Keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a host in AWS_ENDPOINT_URL");
    }
    return new Location(
        parts.group(1), parts.group(2), parts.group(3) == null ? "" : parts.group(3));
  }

  /** Whether it is a bucket, or ends in a slash. */
  boolean isOnlyFolder() {
    return key.isEmpty() || key.endsWith("/");
  }

  /** What the keys in this folder start with. */
  String prefix() {
    return isOnlyFolder() ? key : key + "/";
  }

  Location withKey(String other) {
    return new Location(scheme, bucket, other);
  }

  @Override
  public String toString() {
    return scheme + "://" + bucket + "/" + key;
  }
}
