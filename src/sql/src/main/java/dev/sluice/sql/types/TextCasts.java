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
import dev.sluice.sql.types.Numerals.Plain;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Casts from and to STRING. */
final class TextCasts {
  /** Longer numbers take BigDecimal quadratic time, and only their rounding could matter. */
  private static final int LONGEST_DECIMAL = 10_000;

  private TextCasts() {}

  static @Nullable Kernel fromText(Type to, Zone zone) {
    return to.isDated() ? TimeCasts.fromText(to, zone) : reading(to, zone);
  }

  static Kernel toText(Type from, Zone zone) {
    Kernel.PerRow spelling = (in, out, i) -> out.setString(i, format(in[0], i, zone));
    if (from.is(Type.Kind.DECIMAL)) {
      Kernel.PerRow plain = (in, out, i) -> Numerals.write(in[0].longs[i], from.scale(), out, i);
      return (in, out) -> (in[0].anyWide ? spelling : plain).apply(in, out);
    }
    return from.isDated() ? TimeCasts.toText(from, zone) : spelling;
  }

  private static Kernel.@Nullable PerRow reading(Type to, Zone zone) {
    return switch (to.kind()) {
      case BOOLEAN -> (in, out, i) -> out.setBoolean(i, truth(in[0], i));
      case TINYINT, SMALLINT, INT, BIGINT -> wholes(to);
      case FLOAT, DOUBLE -> (in, out, i) -> out.doubles[i] = floating(in[0], i, to);
      case DECIMAL -> decimals(to);
      case TIME -> (in, out, i) -> out.longs[i] = new TimeScanner(in[0], i, to).read(zone);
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

  private static Kernel.PerRow wholes(Type to) {
    long greatest = to.greatest();
    return (in, out, i) -> {
      Slots text = in[0];
      int minus = Numerals.minus(text, i);
      int count = text.length(i) - minus;
      long size =
          count > 0 && count <= Digits.IN_LONG
              ? Numerals.digits(text.bytes, text.starts[i] + minus, count)
              : -1;
      out.longs[i] = size >= 0 && size <= greatest ? (size ^ -minus) + minus : whole(text, i, to);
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

  private static double floating(Slots text, int i, Type to) {
    Plain plain = Plain.read(text, i);
    double quick =
        plain.scale() < 0
            ? Double.NaN
            : to.is(Type.Kind.DOUBLE)
                ? NumberCasts.toDouble(plain.unscaled(), plain.scale())
                : toFloat(plain);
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

  /** One division rounds rightly if a FLOAT holds both its operands. Otherwise it gives NaN. */
  private static float toFloat(Plain plain) {
    return Math.abs(plain.unscaled()) <= 1 << 24 && plain.scale() <= 10
        ? (float) plain.unscaled() / (float) Digits.power(plain.scale())
        : Float.NaN;
  }

  private static Kernel.PerRow decimals(Type to) {
    long least = to.least();
    long greatest = to.greatest();
    return (in, out, i) -> {
      Plain plain = Plain.read(in[0], i);
      int added = to.scale() - plain.scale();
      out.longs[i] =
          plain.scale() < 0 || added < 0 || added > Digits.IN_LONG
              ? Lanewise.UNSURE
              : Lanewise.product(plain.unscaled(), Digits.power(added));
      if (out.longs[i] < least || out.longs[i] > greatest) {
        out.setDecimal(i, decimal(in[0], i, to));
      }
    };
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
