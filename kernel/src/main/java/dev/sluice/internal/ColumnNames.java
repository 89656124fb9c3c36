package dev.sluice.internal;

import dev.sluice.Column;
import dev.sluice.InvalidStepException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Finds the columns of a schema by the names that users give. */
public final class ColumnNames {
  private static final int MAX_LISTED_COLUMNS = 12;

  private final Schema schema;
  private final List<String> names = new ArrayList<>();
  private final Map<String, List<Integer>> byFoldedName = new HashMap<>();
  private int longestName;

  public ColumnNames(Schema schema) {
    this.schema = schema;
    for (Field field : schema.getFields()) {
      String name = Objects.requireNonNullElse(field.getName(), "");
      byFoldedName.computeIfAbsent(fold(name), _ -> new ArrayList<>()).add(names.size());
      names.add(name);
      longestName = Math.max(longestName, name.length());
    }
  }

  public Schema schema() {
    return schema;
  }

  public Field field(int index) {
    return schema.getFields().get(index);
  }

  public int longestName() {
    return longestName;
  }

  /** Whether some column, or more than one, answers to a name. */
  public boolean has(String name) {
    return byFoldedName.containsKey(fold(name));
  }

  /**
   * The column with this exact name, else the only one that matches ignoring case and outer spaces.
   *
   * @param position where the name stands in its step's text, or -1
   */
  public int indexOf(String name, int position) {
    List<Integer> similar = byFoldedName.get(fold(name));
    if (similar == null) {
      throw InvalidStepException.badColumn(
          "unknown column " + Spelling.quote(name) + "; " + suggestion(name), position);
    }
    List<Integer> exact = similar.stream().filter(index -> names.get(index).equals(name)).toList();
    List<Integer> matches = exact.isEmpty() ? similar : exact;
    if (matches.size() > 1) {
      String choices =
          matches.stream()
              .limit(MAX_LISTED_COLUMNS)
              .map(index -> Spelling.quote(names.get(index)) + " (index " + index + ")")
              .collect(Collectors.joining(" or "));
      throw InvalidStepException.badColumn(
          "column " + Spelling.quote(name) + " is ambiguous: it could be " + choices, position);
    }
    return matches.getFirst();
  }

  private String suggestion(String name) {
    List<Integer> owners =
        byFoldedName.get(fold(name.substring(0, Math.max(0, name.indexOf('.')))));
    if (owners != null && field(owners.getFirst()).getType() instanceof ArrowType.Struct) {
      return "the fields of "
          + Spelling.quote(names.get(owners.getFirst()))
          + " are no columns, but a SQL step can test them";
    }
    return Spelling.nearest(name.strip(), names)
        .map(nearest -> "did you mean " + Spelling.quote(nearest) + "?")
        .orElseGet(this::listing);
  }

  private String listing() {
    String listed =
        names.stream()
            .limit(MAX_LISTED_COLUMNS)
            .map(Spelling::quote)
            .collect(Collectors.joining(", "));
    int others = names.size() - MAX_LISTED_COLUMNS;
    return names.isEmpty()
        ? "there are no columns"
        : "the columns are " + listed + (others > 0 ? " and " + others + " more" : "");
  }

  private static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  public int indexOf(Column column) {
    return column instanceof Column.Named named
        ? indexOf(named.name(), -1)
        : column.indexIn(schema);
  }
}
