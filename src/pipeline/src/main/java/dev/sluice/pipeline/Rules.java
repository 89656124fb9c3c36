package dev.sluice.pipeline;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a stage does to rows, in Spark SQL.
 *
 * @param select the output's columns. From a folder, those that follow the files' own
 * @param where conditions that a row must pass, in order. They see the aliases of {@code select}
 *     first, as the expectations do
 * @param file where {@code select} and {@code where} stand
 */
public record Rules(
    List<String> select, List<String> where, String file, List<Expectation> expectations) {

  /** It also finds some text that is no call, which costs only a rebuild. */
  private static final Pattern CLOCK =
      Pattern.compile(
          "\\b(current_(date|time|timestamp)|curdate|localtimestamp)\\b|\\bnow\\s*\\("
              + "|\\bunix_timestamp\\s*\\(\\s*\\)|['\"]\\s*(now|today|yesterday|tomorrow)\\s*['\"]",
          Pattern.CASE_INSENSITIVE);

  /** Copies the lists. */
  public Rules {
    select = List.copyOf(select);
    where = List.copyOf(where);
    expectations = List.copyOf(expectations);
  }

  /** The where clauses, then the conditions of the expectations. */
  public List<String> conditions() {
    return Stream.concat(where.stream(), expectations.stream().map(Expectation::condition))
        .toList();
  }

  /** Whether the same rows may give another result later. */
  public boolean readsClock() {
    return Stream.concat(select.stream(), conditions().stream())
        .anyMatch(sql -> CLOCK.matcher(sql).find());
  }
}
