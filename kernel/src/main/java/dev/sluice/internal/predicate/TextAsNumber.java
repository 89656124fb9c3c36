package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Op;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.syntax.LiteralText;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the cells of a text column as exact numbers. */
public final class TextAsNumber {
  private static final int MAX_LONG_DIGITS = 18;

  private TextAsNumber() {}

  /** A cell that is no number is unequal to any, and fails under the other operators. */
  public static Condition compare(Column column, String columnName, Op op, BigDecimal number) {
    return Condition.computed(new Comparison(column, columnName, op, number));
  }

  public static Condition in(Column column, List<BigDecimal> numbers) {
    return Condition.computed(new Among(column, numbers.stream().sorted().toList()));
  }

  private record Comparison(Column column, String columnName, Op op, BigDecimal number)
      implements OnValues {
    @Override
    public Sieve open(Values values) {
      ByteCells cells = new ByteCells(values);
      return Sieve.rowByRow(
          (row, morsel) -> {
            BigDecimal cell = parse(cells, row);
            if (cell != null) {
              return op.holds(cell.compareTo(number));
            }
            if (op != Op.EQ && op != Op.NE) {
              morsel.fail(
                  row - morsel.firstRow(),
                  () ->
                      "column "
                          + columnName
                          + " holds "
                          + Spelling.quote(cells.text(row))
                          + ", which is no number; remove such rows first, or quote the value to compare text");
            }
            return op == Op.NE;
          });
    }
  }

  private record Among(Column column, List<BigDecimal> sorted) implements OnValues {
    @Override
    public Sieve open(Values values) {
      ByteCells cells = new ByteCells(values);
      return Sieve.rowByRow(
          (row, _) -> {
            BigDecimal cell = parse(cells, row);
            return cell != null && Collections.binarySearch(sorted, cell) >= 0;
          });
    }
  }

  /** Reads short unsigned numbers in place, and leaves the rest to the general reader. */
  private static @Nullable BigDecimal parse(ByteCells cells, int row) {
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
        return LiteralText.number(cells.text(row));
      }
    }
    return length == 0 ? null : BigDecimal.valueOf(unscaled, point < 0 ? 0 : length - point - 1);
  }
}
