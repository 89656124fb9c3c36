package dev.sluice.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Op;
import dev.sluice.internal.CellWriter;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.CellWriters;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Tests the display text of cells that are not text. */
public final class OnDisplayText {
  private static final Pattern HEX = Pattern.compile("\\b0x");

  private OnDisplayText() {}

  public static Condition compare(Column column, Op op, String value) {
    return Condition.computed(new Comparison(column, op, value));
  }

  /** Bytes within a nested value are searched as text, unless what is sought has hex digits. */
  static ValueTest match(Condition.Match.Kind kind, String text) {
    boolean seeksHex = HEX.matcher(text).find();
    return values ->
        sieve(
            seeksHex ? CellWriters.of(values) : CellWriters.ofBytesAsText(values),
            switch (kind) {
              case PREFIX -> cell -> cell.toString().startsWith(text);
              case SUFFIX -> cell -> cell.toString().endsWith(text);
              case CONTAINS -> cell -> cell.toString().contains(text);
            });
  }

  private record Comparison(Column column, Op op, String value) implements OnValues {
    @Override
    public Sieve open(Values values) {
      byte[] bytes = value.getBytes(UTF_8);
      return sieve(
          CellWriters.of(values),
          cell ->
              op.holds(
                  Arrays.compareUnsigned(cell.array(), 0, cell.length(), bytes, 0, bytes.length)));
    }
  }

  private interface TextTest {
    boolean passes(TextBuffer cell);
  }

  private static ValueTest.Sieve sieve(CellWriter writer, TextTest test) {
    TextBuffer cell = new TextBuffer();
    return ValueTest.Sieve.rowByRow(
        (row, _) -> {
          cell.clear();
          return writer.write(row, cell) && test.passes(cell);
        });
  }
}
