package dev.sluice.pipeline.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;

/** Finds the values that Spark's cast accepts, but keeps only a part of. */
final class CastLosses {
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int DATE_LENGTH = "2024-01-31".length();
  private static final int SECONDS_LENGTH = "2024-01-31 10:00:00".length();
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");
  private static final Pattern NANOS = Pattern.compile("\\.\\d{6}0*[1-9]");
  private static final Pattern ZONE = Pattern.compile(":\\d\\d(\\.\\d*)?\\s*[A-Za-z+-]");

  private CastLosses() {}

  /** Gives an action each row in which {@code cast} has a value, but not all of the text's. */
  static void find(VarCharVector text, FieldVector cast, IntConsumer action) {
    IntPredicate loses =
        switch (cast) {
          case BaseIntVector _ ->
              row ->
                  text.getValueLength(row) > 1
                      && text.getDataBuffer().getByte(text.getStartOffset(row)) == '0';
          case Float8Vector doubles ->
              row ->
                  text.getValueLength(row) > EXACT_DOUBLE_DIGITS
                      && WHOLE.matcher(cell(text, row)).matches()
                      && (Double.isInfinite(doubles.get(row))
                          || differs(cell(text, row), new BigDecimal(doubles.get(row))));
          case Float4Vector floats ->
              row ->
                  Float.isFinite(floats.get(row))
                      && differs(cell(text, row), new BigDecimal(Float.toString(floats.get(row))));
          case DecimalVector decimals ->
              row -> differs(cell(text, row), decimals.getObjectNotNull(row));
          case DateDayVector _ ->
              row ->
                  text.getValueLength(row) > DATE_LENGTH && cell(text, row).length() > DATE_LENGTH;
          case TimeStampVector times ->
              row ->
                  text.getValueLength(row) > SECONDS_LENGTH
                      && (NANOS.matcher(cell(text, row)).find()
                          || (times instanceof TimeStampMicroVector
                              && ZONE.matcher(cell(text, row)).find()));
          default -> _ -> false;
        };
    for (int row = 0; row < text.getValueCount(); row++) {
      if (!cast.isNull(row) && loses.test(row)) {
        action.accept(row);
      }
    }
  }

  private static String cell(VarCharVector text, int row) {
    return new String(text.get(row), UTF_8).trim();
  }

  private static boolean differs(String text, BigDecimal value) {
    try {
      return new BigDecimal(text).compareTo(value) != 0;
    } catch (NumberFormatException e) {
      return true;
    }
  }
}
