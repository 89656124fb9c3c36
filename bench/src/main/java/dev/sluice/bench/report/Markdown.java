package dev.sluice.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A Markdown table, padded so that it reads well in a terminal too. Empty columns are left out. */
final class Markdown<T> {
  private final List<T> rows;
  private final List<Column> columns = new ArrayList<>();

  private record Column(List<String> cells, boolean alignRight) {
    int width() {
      return cells.stream().mapToInt(String::length).max().orElse(0);
    }

    String padded(int line) {
      return ("%" + (alignRight ? "" : "-") + width() + "s").formatted(cells.get(line));
    }

    String rule() {
      return "-".repeat(width() - 1) + (alignRight ? ":" : "-");
    }
  }

  Markdown(List<T> rows) {
    this.rows = rows;
  }

  Markdown<T> text(String title, Function<T, String> cell) {
    return add(title, cell, false);
  }

  Markdown<T> number(String title, ToDoubleFunction<T> value, String unit) {
    return add(title, row -> figure(value.applyAsDouble(row), unit), true);
  }

  /** About three significant digits, and nothing for NaN. */
  static String figure(double value, String unit) {
    String format = value >= 99.95 ? "%,.0f" : value >= 9.995 ? "%.1f" : "%.2f";
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value) + unit;
  }

  /** Any text as a code span that a table cell can hold. */
  static String code(String text) {
    String fence = "`";
    while (text.contains(fence)) {
      fence += "`";
    }
    String pad = fence.length() > 1 ? " " : "";
    return fence + pad + text.replace("|", "\\|").replaceAll("\\s", " ") + pad + fence;
  }

  @Override
  public String toString() {
    var table = new StringBuilder();
    appendLine(table, column -> column.padded(0));
    appendLine(table, Column::rule);
    for (int row = 1; row <= rows.size(); row++) {
      int line = row;
      appendLine(table, column -> column.padded(line));
    }
    return table.toString();
  }

  private void appendLine(StringBuilder table, Function<Column, String> cell) {
    columns.forEach(column -> table.append("| ").append(cell.apply(column)).append(' '));
    table.append("|\n");
  }

  private Markdown<T> add(String title, Function<T, String> cell, boolean alignRight) {
    List<String> cells = new ArrayList<>(rows.stream().map(cell).toList());
    if (!cells.stream().allMatch(String::isEmpty)) {
      cells.addFirst(title);
      columns.add(new Column(cells, alignRight));
    }
    return this;
  }
}
