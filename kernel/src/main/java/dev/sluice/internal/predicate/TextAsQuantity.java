package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Op;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.text.Measure;
import dev.sluice.internal.text.Quantity;
import dev.sluice.internal.text.QuantityReader;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares the cells of a text column exactly, as numbers, dates or whatever else the value is. A
 * cell that is no such thing is unequal, and fails under an ordering. So does one that may be read
 * in two ways, if they give different results.
 *
 * @param sorted the value, or for {@code EQ} any number of them
 */
public record TextAsQuantity(
    Column column, String columnName, Op op, Measure measure, List<BigDecimal> sorted)
    implements OnValues {
  private static final int MAX_LONG_DIGITS = 18;

  public static Condition of(
      Column column, String columnName, Op op, Measure measure, List<BigDecimal> values) {
    return Condition.computed(
        new TextAsQuantity(column, columnName, op, measure, values.stream().sorted().toList()));
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    QuantityReader reader = new QuantityReader();
    return Sieve.rowByRow(
        (row, morsel) -> {
          BigDecimal number =
              measure.kind() == Measure.Kind.NUMBER ? shortNumber(cells, row) : null;
          if (number != null) {
            return holds(number);
          }
          Quantity cell = reader.cell(cells.bytes(row), measure);
          if (cell == null && (op == Op.EQ || op == Op.NE)) {
            return op == Op.NE;
          }
          boolean passes = cell != null && holds(cell.value());
          if (cell == null || (cell.isAmbiguous() && passes != holds(cell.otherValue()))) {
            morsel.fail(row - morsel.firstRow(), () -> complaint(cells.text(row), cell != null));
          }
          return passes;
        });
  }

  private boolean holds(BigDecimal cell) {
    return op == Op.EQ
        ? Collections.binarySearch(sorted, cell) >= 0
        : op.holds(cell.compareTo(sorted.getFirst()));
  }

  private String complaint(String cell, boolean ambiguous) {
    String why =
        !ambiguous
            ? "is no "
                + measure.noun()
                + "; if it means no value, name it with --null, or else remove such rows first"
            : measure.isCalendar()
                ? "may start with the day or the month; give the column a --type and a --date-order"
                : "has a mark that may stand for thousands or decimals; give the column a --type and a --decimal-mark, use SQL";
    return "column "
        + columnName
        + " holds "
        + Spelling.quote(cell)
        + ", which "
        + why
        + ", or quote the value to compare text";
  }

  /** Reads the commonest numbers in place: short ones without a sign. */
  private static @Nullable BigDecimal shortNumber(ByteCells cells, int row) {
    int length = cells.moveTo(row);
    long unscaled = 0;
    int point = -1;
    for (int i = 0; i < length; i++) {
      byte b = (byte) cells.word(i);
      if (b >= '0' && b <= '9' && i < MAX_LONG_DIGITS) {
        unscaled = unscaled * 10 + (b - '0');
      } else if (b == '.' && point < 0 && i > 0) {
        point = i;
      } else {
        return null;
      }
    }
    return length == 0 ? null : BigDecimal.valueOf(unscaled, point < 0 ? 0 : length - point - 1);
  }
}
