package dev.sluice.cli.terminal;

import dev.sluice.cli.terminal.Terminal.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Draws rows in aligned columns. */
public final class Table {
  /** A column's name, and whether it holds numbers, which align to the right. */
  public record Heading(String name, boolean numeric) {}

  private static final String GAP = "  ";
  private static final String NULL = "NULL";

  /** Cells are cut no shorter than this; columns are left out instead. */
  private static final int MIN_CUT_WIDTH = 24;

  private final Terminal terminal;
  private final List<Heading> headings;
  private final List<Integer> widths = new ArrayList<>();

  private Table(Terminal terminal, List<Heading> headings, List<List<@Nullable String>> rows) {
    this.terminal = terminal;
    this.headings = headings;
    for (int column = 0; column < headings.size(); column++) {
      int width = widthOf(headings.get(column).name());
      for (List<@Nullable String> row : rows) {
        width = Math.max(width, widthOf(row.get(column)));
      }
      widths.add(Math.max(1, width));
    }
  }

  /** Draws as many columns as fit, with long cells cut, and returns how many those are. */
  public static int drawToFit(
      Terminal terminal, List<Heading> headings, List<List<@Nullable String>> rows) {
    var table = new Table(terminal, headings, rows);
    table.fitTo(terminal.columns());
    table.print(rows);
    return table.widths.size();
  }

  /** Draws every cell whole, however wide that makes the table. */
  public static void draw(
      Terminal terminal, List<Heading> headings, List<List<@Nullable String>> rows) {
    new Table(terminal, headings, rows).print(rows);
  }

  private void print(List<List<@Nullable String>> rows) {
    var text = new StringJoiner("\n", "", "\n");
    text.add(terminal.styled(Style.BOLD, line(column -> headings.get(column).name())));
    int ruleWidth = Math.clamp(totalWidth(), 0, terminal.columns());
    text.add(terminal.styled(Style.DIM, "─".repeat(ruleWidth)));
    rows.forEach(row -> text.add(line(row::get)));
    terminal.write(text.toString());
  }

  private void fitTo(int columns) {
    for (int limit = columns; limit >= MIN_CUT_WIDTH && totalWidth() > columns; limit--) {
      int cut = limit;
      widths.replaceAll(width -> Math.min(width, cut));
    }
    int shown = 0;
    for (int used = -GAP.length(); shown < widths.size(); shown++) {
      used += GAP.length() + widths.get(shown);
      if (used > columns && shown > 0) {
        break;
      }
    }
    widths.subList(shown, widths.size()).clear();
  }

  private int totalWidth() {
    return widths.stream().mapToInt(width -> width + GAP.length()).sum() - GAP.length();
  }

  private String line(IntFunction<@Nullable String> cells) {
    var line = new StringJoiner(GAP);
    for (int column = 0; column < widths.size(); column++) {
      String cell = cells.apply(column);
      int width = widths.get(column);
      String safe = Printable.clip(cell == null ? NULL : cell, width);
      String aligned =
          headings.get(column).numeric()
              ? Printable.alignRight(safe, width)
              : Printable.alignLeft(safe, width);
      line.add(cell == null ? terminal.styled(Style.DIM, aligned) : aligned);
    }
    return line.toString().stripTrailing();
  }

  private static int widthOf(@Nullable String cell) {
    return Printable.width(cell == null ? NULL : Printable.escape(cell));
  }
}
