package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.internal.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;

/** Tells a CSV's header from a first row of data, by the DDL. */
final class Headers {
  /** What the reader calls a column whose cell in the first row is empty. */
  private static final Pattern UNNAMED = Pattern.compile("_c[0-9]+");

  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[-+.]?[0-9]");

  private Headers() {}

  /**
   * Whether a first row names the columns. A header may lack some and add others.
   *
   * @param names as the reader gives them, if it takes the row for a header
   * @throws DataException if the row could be either
   */
  static boolean isHeader(List<String> names, List<Field> declared, String path) {
    Set<String> columns =
        declared.stream()
            .map(field -> FolderSchema.fold(field.getName()))
            .collect(Collectors.toSet());
    Map<Boolean, List<String>> byKnown =
        names.stream()
            .collect(Collectors.partitioningBy(name -> columns.contains(FolderSchema.fold(name))));
    List<String> known = byKnown.getOrDefault(true, List.of());
    List<String> others =
        byKnown.getOrDefault(false, List.of()).stream()
            .filter(UNNAMED.asMatchPredicate().negate())
            .toList();
    if (known.isEmpty()) {
      return false;
    }
    boolean namesHalf = 2 * known.size() >= Math.min(columns.size(), known.size() + others.size());
    if (known.size() >= columns.size()
        || (namesHalf
            && others.stream().noneMatch(cell -> NUMBER_OR_DATE.matcher(cell).lookingAt()))) {
      return true;
    }
    throw new DataException(
        ("%s: the first row may be a header or data, as %s is a column of the DDL and %s is none;"
                + " set the reader option header to true or false")
            .formatted(path, Spelling.quote(known.getFirst()), Spelling.quote(others.getFirst())));
  }
}
