package dev.sluice.sql.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.NumberCasts;
import dev.sluice.internal.function.Zone;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Casts from and to STRING. */
final class TextCasts {
  /** Longer numbers take BigDecimal quadratic time, and only their rounding could matter. */
  private static final int LONGEST_DECIMAL = 10_000;

  private TextCasts() {}

  static Kernel.@Nullable PerRow fromText(Type to, Zone zone) {
    return switch (to.kind()) {
      case BOOLEAN -> (in, out, i) -> out.setBoolean(i, truth(in[0], i));
      case TINYINT, SMALLINT, INT, BIGINT -> (in, out, i) -> out.longs[i] = whole(in[0], i, to);
      case FLOAT, DOUBLE -> (in, out, i) -> out.doubles[i] = floating(in[0], i, to);
      case DECIMAL ->
          (in, out, i) -> {
            Plain plain = Plain.read(in[0], i);
            int added = to.scale() - plain.scale();
            out.longs[i] =
                plain.scale() < 0 || added < 0 || added > Digits.IN_LONG
                    ? Lanewise.UNSURE
                    : Lanewise.product(plain.unscaled(), Digits.power(added));
            if (out.longs[i] < to.least() || out.longs[i] > to.greatest()) {
              out.setDecimal(i, decimal(in[0], i, to));
            }
          };
      case DATE, TIME, TIMESTAMP, TIMESTAMP_NTZ ->
          (in, out, i) -> out.longs[i] = new TimeScanner(in[0], i, to).read(zone);
      case YEAR_MONTH, DAY_TIME ->
          (in, out, i) -> out.longs[i] = Intervals.parse(trimmed(in[0], i), to);
      default -> null;
    };
  }

  static RowFailure malformed(Slots text, int i, Type to) {
    return new RowFailure(
        Spelling.quote(text.string(i))
            + " cannot be cast to "
            + to
            + "; try_cast gives NULL instead");
  }

  private static String trimmed(Slots text, int i) {
    int start = Utf8.skipBlanks(text.bytes, text.starts[i], text.ends[i]);
    return new String(
        text.bytes, start, Utf8.dropBlanks(text.bytes, start, text.ends[i]) - start, UTF_8);
  }

  private static boolean truth(Slots text, int i) {
    return switch (trimmed(text, i).toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "1" -> true;
      case "f", "false", "n", "no", "0" -> false;
      default -> throw malformed(text, i, Type.BOOLEAN);
    };
  }

  private static long whole(Slots text, int i, Type to) {
    byte[] bytes = text.bytes;
    int at = Utf8.skipBlanks(bytes, text.starts[i], text.ends[i]);
    int end = Utf8.dropBlanks(bytes, at, text.ends[i]);
    boolean negative = at < end && bytes[at] == '-';
    if (negative || (at < end && bytes[at] == '+')) {
      at++;
    }
    if (at == end) {
      throw malformed(text, i, to);
    }
    // Summed below zero, where there is room for one more number.
    long least = (-1L << (to.bits() - 1)) + (negative ? 0 : 1);
    long value = 0;
    for (; at < end; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9 || value < least / 10 || value * 10 < least + digit) {
        throw malformed(text, i, to);
      }
      value = value * 10 - digit;
    }
    return negative ? value : -value;
  }

  /** A number of just a sign, a few digits and a point. Any other text has a scale of -1. */
  private record Plain(long unscaled, int scale) {
    static Plain read(Slots text, int i) {
      int end = text.ends[i];
      boolean negative = text.length(i) > 0 && text.bytes[text.starts[i]] == '-';
      long value = 0;
      int digits = 0;
      int point = end;
      int at = text.starts[i] + (negative ? 1 : 0);
      for (; at < end && digits < Digits.IN_LONG; at++) {
        if (text.bytes[at] >= '0' && text.bytes[at] <= '9') {
          value = 10 * value + (text.bytes[at] - '0');
          digits++;
        } else if (text.bytes[at] == '.' && point == end) {
          point = at;
        } else {
          break;
        }
      }
      // A long has no -0.
      boolean valid = at == end && digits > 0 && !(negative && value == 0);
      return new Plain(negative ? -value : value, valid ? Math.max(0, end - point - 1) : -1);
    }
  }

  private static double floating(Slots text, int i, Type to) {
    Plain plain = Plain.read(text, i);
    double quick =
        plain.scale() >= 0 && to.is(Type.Kind.DOUBLE)
            ? NumberCasts.toDouble(plain.unscaled(), plain.scale())
            : Double.NaN;
    if (!Double.isNaN(quick)) {
      return quick;
    }
    String number = text.string(i);
    try {
      return to.is(Type.Kind.FLOAT) ? Float.parseFloat(number) : Double.parseDouble(number);
    } catch (NumberFormatException e) {
      return switch (number.trim().toLowerCase(Locale.ROOT)) {
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        case "nan" -> Double.NaN;
        default -> throw malformed(text, i, to);
      };
    }
  }

  private static BigDecimal decimal(Slots text, int i, Type to) {
    String number = text.string(i).trim();
    if (number.length() > LONGEST_DECIMAL) {
      throw malformed(text, i, to);
    }
    try {
      return new BigDecimal(number);
    } catch (NumberFormatException e) {
      throw malformed(text, i, to);
    }
  }

  /** A value as Spark's cast to STRING spells it. */
  static String format(Slots values, int i, Zone zone) {
    if (!values.has(i)) {
      return "null";
    }
    return switch (values.type.kind()) {
      case BOOLEAN -> Boolean.toString(values.isTrue(i));
      case DECIMAL -> values.decimal(i).toPlainString();
      case FLOAT -> Float.toString((float) values.doubles[i]);
      case DOUBLE -> Double.toString(values.doubles[i]);
      case STRING, BINARY -> values.string(i);
      case DATE -> Times.date(values.longs[i]).toString();
      case TIME -> Times.formatTime(values.longs[i]);
      case TIMESTAMP -> Times.formatTimestamp(zone.toLocal(values.longs[i]));
      case TIMESTAMP_NTZ -> Times.formatTimestamp(values.longs[i]);
      case YEAR_MONTH, DAY_TIME -> Intervals.format(values.longs[i], values.type);
      case ARRAY, MAP, STRUCT -> formatNested(values, i, zone);
      default -> Long.toString(values.longs[i]);
    };
  }

  private static String formatNested(Slots values, int i, Zone zone) {
    var text =
        values.type.is(Type.Kind.ARRAY)
            ? new StringJoiner(", ", "[", "]")
            : new StringJoiner(", ", "{", "}");
    if (values.type.is(Type.Kind.STRUCT)) {
      for (Slots field : values.children) {
        text.add(format(field, i, zone));
      }
      return text.toString();
    }
    Slots items = values.elements();
    for (int k = values.starts[i]; k < values.ends[i]; k++) {
      text.add(
          values.type.is(Type.Kind.MAP)
              ? format(items.children[0], k, zone) + " -> " + format(items.children[1], k, zone)
              : format(items, k, zone));
    }
    return text.toString();
  }
}
