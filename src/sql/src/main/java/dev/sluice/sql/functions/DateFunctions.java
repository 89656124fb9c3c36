package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.DATE;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Arithmetic;
import dev.sluice.internal.function.Calendar;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/** Functions of dates. A timestamp is taken as its date in the session's zone. */
final class DateFunctions {
  private DateFunctions() {}

  static void define(Functions f) {
    f.add("current_date/curdate()", c -> Constant.of(DATE, c.session().today()));
    part(f, "year(date)", Lanewise.integers((day, _) -> Calendar.year(day)).ascending());
    part(f, "quarter(date)", Lanewise.integers((day, _) -> (Calendar.month(day) + 2) / 3));
    part(f, "month(date)", Lanewise.integers((day, _) -> Calendar.month(day)));
    part(f, "weekofyear(date)", Lanewise.integers((day, _) -> Calendar.isoWeek(day)));
    part(f, "day/dayofmonth(date)", Lanewise.integers((day, _) -> Calendar.dayOfMonth(day)));
    part(f, "dayofyear(date)", Lanewise.integers((day, _) -> Calendar.dayOfYear(day)));
    part(f, "dayofweek(date)", Lanewise.integers((day, _) -> Calendar.weekday(day + 1) + 1));
    part(f, "weekday(date)", Lanewise.integers((day, _) -> Calendar.weekday(day)));
    f.operator(
        "YEAROFWEEK",
        c ->
            c.strict(
                INT,
                Lanewise.integers((day, _) -> Calendar.year(Calendar.thursday(day))),
                c.arg(0, DATE)));
    f.add("date_add/dateadd(date, days)", c -> plusDays(c, Arithmetic.ADD));
    f.add("date_sub(date, days)", c -> plusDays(c, Arithmetic.SUBTRACT));
    f.add(
        "datediff/date_diff(end, start)",
        c -> c.strict(INT, Arithmetic.SUBTRACT.wrapping(), c.arg(0, DATE), c.arg(1, DATE)));
    f.add("add_months(date, months)", DATE, List.of(DATE, INT), checked(Calendar::plusMonths));
    f.add("last_day(date)", DATE, List.of(DATE), checked((day, _) -> Calendar.lastDayOfMonth(day)));
    f.add(
        "next_day(date, dayName)",
        DATE,
        List.of(DATE, STRING),
        (in, out, i) ->
            out.longs[i] =
                Times.day(date(in, i).with(TemporalAdjusters.next(dayNamed(in[1].string(i))))));
    f.add(
        "trunc(date, unit)", c -> byUnit(c, c.arg(0, DATE), date -> truncate(c, date, c.text(1))));
    f.add(
        "make_date(year, month, day)",
        DATE,
        List.of(INT, INT, INT),
        (in, out, i) -> {
          long day = Calendar.day(in[0].longs[i], in[1].longs[i], in[2].longs[i]);
          // LocalDate says what is wrong.
          out.longs[i] =
              day == (int) day
                  ? day
                  : Times.day(LocalDate.of(in[0].intAt(i), in[1].intAt(i), in[2].intAt(i)));
        });
    f.add("unix_date(date)", c -> c.strict(INT, Lanewise.SAME, c.arg(0, Kind.DATE)));
    f.add("date_from_unix_date(days)", c -> c.strict(DATE, Lanewise.SAME, c.arg(0, INT)));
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

  private static void part(Functions f, String signature, Kernel part) {
    f.add(signature, INT, List.of(DATE), part);
  }

  /** A date that is computed from one or two integers, and fails if no DATE holds it. */
  private static Kernel checked(LongBinaryOperator day) {
    return Lanewise.integers(day)
        .orElse(
            (in, out, i) ->
                out.longs[i] =
                    DATE.checked(day.applyAsLong(in[0].longs[i], in[in.length - 1].longs[i])))
        .costing(4);
  }

  private static Expr plusDays(Call c, Arithmetic operator) {
    if (c.type(1).isNumeric() && c.type(1).kind().compareTo(Kind.INT) > 0) {
      throw c.wrongType(1, "INT");
    }
    return c.strict(DATE, operator.wrapping(), c.arg(0, DATE), c.arg(1, INT));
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

  static Expr truncate(Call c, Expr date, Expr unit) {
    Calendar.Period period =
        unit instanceof Constant known && known.isPresent()
            ? period(known.value().string(0)).orElse(null)
            : null;
    if (period != null) {
      return c.strict(DATE, checked((day, _) -> period.start(day)), date);
    }
    return c.prepared(
        DATE,
        DateFunctions::period,
        (given, in, out, i) -> {
          if (given.isEmpty()) {
            out.setNull(i);
          } else {
            out.longs[i] = DATE.checked(given.get().start(in[0].longs[i]));
          }
        },
        date,
        unit);
  }

  static Optional<Calendar.Period> period(String unit) {
    return Optional.ofNullable(
        switch (upper(unit)) {
          case "WEEK" -> Calendar.Period.WEEK;
          case "MONTH", "MON", "MM" -> Calendar.Period.MONTH;
          case "QUARTER" -> Calendar.Period.QUARTER;
          case "YEAR", "YYYY", "YY" -> Calendar.Period.YEAR;
          default -> null;
        });
  }
}
