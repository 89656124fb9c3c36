package dev.sluice.pipeline.config;

import dev.sluice.internal.Spelling;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds what a template has left in a path or a name, such as {@code {uc_catalog_name}}. */
final class Placeholders {
  /** A glob's braces hold a comma, and a GUID's hold no name. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{(?!\\p{XDigit}{8}-)\\s*[\\p{L}_][\\p{L}\\d_. -]*}");

  private Placeholders() {}

  /**
   * Adds a fault if the file's text has a placeholder that is still in what was made of it.
   *
   * @return whether it has
   */
  static boolean refuse(String what, String written, String result, Faults faults) {
    Optional<String> left =
        PLACEHOLDER
            .matcher(written)
            .results()
            .map(MatchResult::group)
            .filter(result::contains)
            .findFirst();
    left.ifPresent(
        placeholder ->
            faults.add(
                "%s %s still has the placeholder %s; put its value there"
                    .formatted(what, Spelling.quote(written), placeholder)));
    return left.isPresent();
  }
}
