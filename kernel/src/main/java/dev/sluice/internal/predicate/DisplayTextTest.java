package dev.sluice.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Op;
import dev.sluice.internal.CellWriter;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.type.CellWriters;
import java.io.Serializable;
import java.util.Arrays;

/** Tests the display text of cells that are not text. */
public final class DisplayTextTest {
  private DisplayTextTest() {}

  @FunctionalInterface
  private interface TextTest extends Serializable {
    boolean passes(TextBuffer cell);
  }

  public static Condition compare(Column column, Op op, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    return Condition.computed(
        new OnValues(
            column,
            of(
                cell ->
                    op.holds(
                        Arrays.compareUnsigned(
                            cell.array(), 0, cell.length(), bytes, 0, bytes.length)))));
  }

  static ValueTest match(Condition.Match.Kind kind, String text) {
    return of(
        switch (kind) {
          case PREFIX -> cell -> cell.toString().startsWith(text);
          case SUFFIX -> cell -> cell.toString().endsWith(text);
          case CONTAINS -> cell -> cell.toString().contains(text);
        });
  }

  private static ValueTest of(TextTest test) {
    return values -> {
      CellWriter writer = CellWriters.of(values);
      TextBuffer cell = new TextBuffer();
      return ValueTest.Sieve.rowByRow(
          (row, _) -> {
            cell.clear();
            return writer.write(row, cell) && test.passes(cell);
          });
    };
  }
}
