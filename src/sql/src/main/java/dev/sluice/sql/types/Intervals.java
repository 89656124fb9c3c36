package dev.sluice.sql.types;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.IntervalUnit;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes intervals as text. */
public final class Intervals {
  private static final Pattern SPELLED_OUT =
      Pattern.compile("INTERVAL\\s+([+-]?)'(.*)'\\s+(.*)", Pattern.CASE_INSENSITIVE);
  private static final String FRACTION = "(?:\\.\\d{1,9})?";

  private Intervals() {}

  static Type type(String first, @Nullable String last) {
    IntervalUnit from = IntervalUnit.valueOf(first);
    IntervalUnit to = last == null ? from : IntervalUnit.valueOf(last);
    if (last != null && (from.compareTo(to) >= 0 || from.countsMonths() != to.countsMonths())) {
      throw new RowFailure("there is no interval from " + from + " to " + to);
    }
    return Type.interval(from, to);
  }

  /** Reads the words after INTERVAL: {@code 1 DAY 2 HOURS} or {@code '1 02' DAY TO HOUR}. */
  public static Constant literal(List<String> words) {
    int count = words.size();
    if (count >= 4 && count <= 5 && words.get(count - 2).equals("TO")) {
      Type type = type(words.get(count - 3), words.getLast());
      long value = fields(words.get(count - 4).strip(), type);
      return Constant.of(type, words.getFirst().equals("-") ? Math.negateExact(value) : value);
    }
    EnumSet<IntervalUnit> units = EnumSet.noneOf(IntervalUnit.class);
    BigDecimal total = BigDecimal.ZERO;
    int next = words.getFirst().equalsIgnoreCase("INTERVAL") ? 1 : 0;
    while (next < count) {
      String sign = words.get(next).matches("[+-]") ? words.get(next++) : "";
      if (next + 1 >= count) {
        throw malformed(String.join(" ", words));
      }
      String amount = words.get(next++).strip();
      String name = words.get(next++).toUpperCase(Locale.ROOT).replaceFirst("S$", "");
      if (!amount.matches(
          name.equals("SECOND") ? "[+-]?(\\d+\\.?|\\d*\\.\\d{1,9})" : "[+-]?\\d+")) {
        throw malformed(String.join(" ", words));
      }
      IntervalUnit unit =
          switch (name) {
            case "YEAR", "MONTH", "DAY", "HOUR", "MINUTE" -> IntervalUnit.valueOf(name);
            case "WEEK" -> IntervalUnit.DAY;
            case "SECOND", "MILLISECOND", "MICROSECOND" -> IntervalUnit.SECOND;
            default -> throw malformed(String.join(" ", words));
          };
      long size =
          switch (name) {
            case "WEEK" -> 7 * unit.size;
            case "MILLISECOND" -> 1000;
            case "MICROSECOND" -> 1;
            default -> unit.size;
          };
      units.add(unit);
      total =
          total.add(
              new BigDecimal(amount).multiply(BigDecimal.valueOf(sign.equals("-") ? -size : size)));
    }
    List<IntervalUnit> used = List.copyOf(units);
    if (used.isEmpty() || used.getFirst().countsMonths() != used.getLast().countsMonths()) {
      throw new RowFailure("an interval has either years and months, or days and times");
    }
    Type type = Type.interval(used.getFirst(), used.getLast());
    return Constant.of(type, fit(total.toBigInteger(), type));
  }

  /** Reads {@code 1 02:03} or {@code INTERVAL '1 02:03' DAY TO MINUTE}, as a cast does. */
  static long parse(String text, Type type) {
    Matcher whole = SPELLED_OUT.matcher(text);
    if (!whole.matches()) {
      return fields(text, type);
    }
    if (!whole.group(3).replaceAll("\\s+", " ").equalsIgnoreCase(type.units())) {
      throw malformed(text);
    }
    long value = fields(whole.group(2), type);
    return whole.group(1).equals("-") ? Math.negateExact(value) : value;
  }

  private static long fields(String text, Type type) {
    List<IntervalUnit> units = IntervalUnit.of(type);
    StringBuilder shape = new StringBuilder("([+-]?)");
    for (IntervalUnit unit : units) {
      shape.append(unit == units.getFirst() ? "(\\d{1,19}" : unit.separator + "(\\d{1,2}");
      shape.append(unit == IntervalUnit.SECOND ? FRACTION : "").append(')');
    }
    Matcher parts = Pattern.compile(shape.toString()).matcher(text);
    if (!parts.matches()) {
      throw malformed(text);
    }
    BigInteger total = BigInteger.ZERO;
    for (int i = 0; i < units.size(); i++) {
      BigInteger amount =
          new BigDecimal(parts.group(i + 2))
              .multiply(BigDecimal.valueOf(units.get(i).size))
              .toBigInteger();
      if (i > 0 && amount.longValue() >= units.get(i - 1).size) {
        throw malformed(text);
      }
      total = total.add(amount);
    }
    return fit(parts.group(1).equals("-") ? total.negate() : total, type);
  }

  private static long fit(BigInteger value, Type type) {
    if (value.bitLength() >= type.bits()) {
      throw new RowFailure("the interval is out of range");
    }
    return value.longValue();
  }

  private static RowFailure malformed(String text) {
    return new RowFailure(Spelling.quote(text) + " is not a valid interval");
  }

  static String format(long value, Type type) {
    StringBuilder text = new StringBuilder(value < 0 ? "INTERVAL '-" : "INTERVAL '");
    long rest = Math.abs(value);
    for (IntervalUnit unit : IntervalUnit.of(type)) {
      long amount = Long.divideUnsigned(rest, unit.size);
      rest = Long.remainderUnsigned(rest, unit.size);
      text.append(unit == type.firstUnit() ? "" : unit.separator);
      text.append(amount < 10 && unit.compareTo(IntervalUnit.DAY) > 0 ? "0" : "").append(amount);
      if (unit == IntervalUnit.SECOND) {
        text.append(Times.fraction(rest));
      }
    }
    return text.append("' ").append(type.units()).toString();
  }
}
