package dev.sluice.sql;

import static dev.sluice.sql.Type.DATE;
import static dev.sluice.sql.Type.INT;
import static dev.sluice.sql.Type.STRING;

import dev.sluice.internal.Spelling;
import dev.sluice.sql.Expr.Constant;
import dev.sluice.sql.Type.Kind;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions of dates. A timestamp is taken as its date in the session's zone. */
final class DateFunctions {
  private DateFunctions() {}

  static void define(Functions f) {
    f.add("current_date/curdate()", c -> Constant.of(DATE, c.session().today()));
    part(f, "year(date)", LocalDate::getYear);
    part(f, "quarter(date)", date -> (date.getMonthValue() + 2) / 3);
    part(f, "month(date)", LocalDate::getMonthValue);
    part(f, "weekofyear(date)", date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    part(f, "day/dayofmonth(date)", LocalDate::getDayOfMonth);
    part(f, "dayofyear(date)", LocalDate::getDayOfYear);
    part(f, "dayofweek(date)", date -> date.getDayOfWeek().getValue() % 7 + 1);
    part(f, "weekday(date)", date -> date.getDayOfWeek().getValue() - 1);
    f.operator(
        "YEAROFWEEK",
        c ->
            c.strict(
                INT,
                (in, out, i) -> out.longs[i] = date(in, i).get(IsoFields.WEEK_BASED_YEAR),
                c.arg(0, DATE)));
    f.add("date_add/dateadd(date, days)", c -> plusDays(c, 1));
    f.add("date_sub(date, days)", c -> plusDays(c, -1));
    f.add(
        "datediff/date_diff(end, start)",
        c -> c.strict(INT, DateFunctions::daysBetween, c.arg(0, DATE), c.arg(1, DATE)));
    f.add(
        "add_months(date, months)",
        DATE,
        List.of(DATE, INT),
        (in, out, i) -> out.longs[i] = Times.day(date(in, i).plusMonths(in[1].longs[i])));
    f.add(
        "last_day(date)",
        DATE,
        List.of(DATE),
        (in, out, i) ->
            out.longs[i] = Times.day(date(in, i).with(TemporalAdjusters.lastDayOfMonth())));
    f.add(
        "next_day(date, dayName)",
        DATE,
        List.of(DATE, STRING),
        (in, out, i) ->
            out.longs[i] =
                Times.day(date(in, i).with(TemporalAdjusters.next(dayNamed(in[1].string(i))))));
    f.add(
        "trunc(date, unit)",
        c ->
            byUnit(
                c,
                c.arg(0, DATE),
                date ->
                    c.prepared(
                        DATE, DateFunctions::upper, DateFunctions::truncate, date, c.text(1))));
    f.add(
        "make_date(year, month, day)",
        DATE,
        List.of(INT, INT, INT),
        (in, out, i) ->
            out.longs[i] = Times.day(LocalDate.of(in[0].intAt(i), in[1].intAt(i), in[2].intAt(i))));
    f.add("unix_date(date)", c -> c.strict(INT, Casts.SAME_LONGS, c.arg(0, Kind.DATE)));
    f.add("date_from_unix_date(days)", c -> c.strict(DATE, Casts.SAME_LONGS, c.arg(0, INT)));
  }

  /** Spark looks at a truncation's unit first, so where that is unknown the value cannot fail. */
  static Expr byUnit(Call c, Expr value, UnaryOperator<Expr> truncation) {
    Expr truncated = truncation.apply(value);
    Expr probe = truncation.apply(Expr.Constant.of(value.type(), 0));
    return probe instanceof Expr.Constant known && known.isPresent()
        ? truncated
        : c.ignoring(truncated, c.invoke("nvl2", probe, truncated, probe));
  }

  static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  private static LocalDate date(Slots[] in, int i) {
    return Times.date(in[0].longs[i]);
  }

  private static void part(Functions f, String signature, ToIntFunction<LocalDate> part) {
    f.add(
        signature, INT, List.of(DATE), (in, out, i) -> out.longs[i] = part.applyAsInt(date(in, i)));
  }

  private static Expr plusDays(Call c, int sign) {
    if (c.type(1).isNumeric() && c.type(1).kind().compareTo(Kind.INT) > 0) {
      throw c.wrongType(1, "INT");
    }
    return c.strict(
        DATE,
        (in, out) -> {
          for (int i = 0; i < out.count; i++) {
            out.longs[i] = (int) (in[0].longs[i] + sign * in[1].longs[i]);
          }
        },
        c.arg(0, DATE),
        c.arg(1, INT));
  }

  private static void daysBetween(Slots[] in, Slots out) {
    long[] end = in[0].longs;
    long[] start = in[1].longs;
    long[] days = out.longs;
    for (int i = 0, count = out.count; i < count; i++) {
      // Wraps round as an INT, by shifts so that the loop stays in 64-bit lanes.
      days[i] = (end[i] - start[i]) << Integer.SIZE >> Integer.SIZE;
    }
  }

  private static DayOfWeek dayNamed(String text) {
    String name = upper(text);
    for (DayOfWeek day : DayOfWeek.values()) {
      if (day.name().equals(name)
          || (name.length() >= 2 && name.length() <= 3 && day.name().startsWith(name))) {
        return day;
      }
    }
    throw new RowFailure(Spelling.quote(text) + " is not a day of the week");
  }

  private static void truncate(String unit, Slots[] in, Slots out, int i) {
    LocalDate start = startOf(unit, date(in, i));
    if (start == null) {
      out.setNull(i);
    } else {
      out.longs[i] = Times.day(start);
    }
  }

  /** The first day of the date's week, month, quarter or year, and null for any other unit. */
  static @Nullable LocalDate startOf(String unit, LocalDate date) {
    return switch (unit) {
      case "WEEK" -> date.with(DayOfWeek.MONDAY);
      case "MONTH", "MON", "MM" -> date.withDayOfMonth(1);
      case "QUARTER" -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      case "YEAR", "YYYY", "YY" -> date.withDayOfYear(1);
      default -> null;
    };
  }
}
