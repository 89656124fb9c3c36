package dev.sluice.bench.suite;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Builds the spellings of a whole from those of its parts. */
public final class Spellings {
  private Spellings() {}

  /**
   * The first spelling joins each part's first, the second each part's second if it has one, and so
   * on. A part with no spelling leaves the whole with none.
   */
  public static List<String> combine(
      List<List<String>> parts, Function<List<String>, String> join) {
    if (parts.stream().anyMatch(List::isEmpty)) {
      return List.of();
    }
    return IntStream.range(0, parts.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(i -> parts.stream().map(part -> part.get(Math.min(i, part.size() - 1))).toList())
        .map(join)
        .distinct()
        .toList();
  }
}
