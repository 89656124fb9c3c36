package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.DOUBLE;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;
import static dev.sluice.internal.expression.Type.TIMESTAMP;
import static dev.sluice.internal.expression.Type.TIMESTAMP_NTZ;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Divisor;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.IntervalUnit;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Calendar;
import dev.sluice.internal.function.Zone;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Map;
import java.util.function.Function;

/** Functions of timestamps, and of their zones. */
final class TimestampFunctions {
  private static final Type SECONDS = Type.decimal(8, 6);

  /** The units that always have one length, in a zone whose clocks never change. */
  private static final Map<String, Long> UNIT_SIZES =
      Map.of(
          "SECOND",
          Times.SECOND,
          "MINUTE",
          Times.MINUTE,
          "HOUR",
          Times.HOUR,
          "DAY",
          Times.DAY,
          "DD",
          Times.DAY);

  private TimestampFunctions() {}

  static void define(Functions f) {
    f.add("current_timestamp/now()", c -> Constant.of(TIMESTAMP, c.session().now()));
    f.add("current_timezone()", c -> Constant.of(c.session().zone().id.getId()));
    f.add("hour(timestamp)", c -> clockPart(c, INT, Times.DAY, Times.HOUR));
    f.add("minute(timestamp)", c -> clockPart(c, INT, Times.HOUR, Times.MINUTE));
    f.add("second(timestamp)", c -> clockPart(c, INT, Times.MINUTE, Times.SECOND));
    f.add("date_part/datepart(field, source)", TimestampFunctions::extract);
    f.add(
        "date_trunc(unit, timestamp)",
        c -> DateFunctions.byUnit(c, c.arg(1, TIMESTAMP), timestamp -> truncate(c, timestamp)));
    f.add("months_between(end, start[, rounded])", TimestampFunctions::monthsBetween);
    f.operator("TIMESTAMPADD", TimestampFunctions::add);
    f.operator("TIMESTAMPDIFF", TimestampFunctions::difference);
    f.add(
        "from_utc_timestamp(timestamp, zone)",
        c ->
            shift(
                c,
                Zone::toLocal,
                (zone, in, out, i) -> out.longs[i] = zone.toLocal(in[0].longs[i])));
    f.add(
        "to_utc_timestamp(timestamp, zone)",
        c ->
            shift(
                c,
                Zone::toInstant,
                (zone, in, out, i) -> out.longs[i] = zone.toInstant(in[0].longs[i])));
    f.add("timestamp_seconds(seconds)", TimestampFunctions::fromSeconds);
    f.add("timestamp_millis(millis)", c -> fromCount(c, 1000));
    f.add("timestamp_micros(micros)", c -> fromCount(c, 1));
    f.add("unix_seconds(timestamp)", c -> toCount(c, Times.SECOND));
    f.add("unix_millis(timestamp)", c -> toCount(c, 1000));
    f.add("unix_micros(timestamp)", c -> toCount(c, 1));
  }

  private static Expr clockPart(Call c, Type type, long period, long unit) {
    Expr time = c.arg(0, TIMESTAMP, TIMESTAMP_NTZ, Type.TIME);
    Divisor periods = new Divisor(period);
    Divisor units = new Divisor(unit);
    return c.strict(
        type,
        Lanewise.integers((local, _) -> units.floorDiv(periods.floorMod(local))),
        time.type().is(Kind.TIMESTAMP) ? c.cast(time, TIMESTAMP_NTZ) : time);
  }

  private static Expr extract(Call c) {
    Slots field = c.constant(0, STRING);
    if (!field.has(0)) {
      return Constant.nullOf(DOUBLE);
    }
    Call source = c.with(c.arg(1));
    String name =
        switch (DateFunctions.upper(field.string(0))) {
          case "YEAR", "Y", "YEARS", "YR", "YRS" -> "year";
          case "YEAROFWEEK" -> "YEAROFWEEK";
          case "QUARTER", "QTR" -> "quarter";
          case "MONTH", "MON", "MONS", "MONTHS" -> "month";
          case "WEEK", "W", "WEEKS" -> "weekofyear";
          case "DAY", "D", "DAYS" -> "day";
          case "DAYOFWEEK", "DOW" -> "dayofweek";
          case "DAYOFWEEK_ISO", "DOW_ISO" -> "weekday";
          case "DOY" -> "dayofyear";
          case "HOUR", "H", "HOURS", "HR", "HRS" -> "hour";
          case "MINUTE", "M", "MIN", "MINS", "MINUTES" -> "minute";
          case "SECOND", "S", "SEC", "SECONDS", "SECS" -> "second";
          default -> throw c.invalid("there is no field " + Spelling.quote(field.string(0)));
        };
    if (c.type(1).isInterval()) {
      return intervalPart(source, name);
    }
    return switch (name) {
      case "second" -> clockPart(source, SECONDS, Times.MINUTE, 1);
      case "weekday" -> c.invoke("+", c.invoke(name, c.arg(1)), Constant.of(1));
      default -> c.invoke(name, c.arg(1));
    };
  }

  private static Expr intervalPart(Call c, String name) {
    IntervalUnit unit =
        IntervalUnit.of(c.type(0)).stream()
            .filter(each -> each.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(() -> c.invalid(c.type(0) + " has no such field"));
    if (unit == IntervalUnit.YEAR || unit == IntervalUnit.DAY) {
      return c.strict(INT, (in, out, i) -> out.longs[i] = in[0].longs[i] / unit.size, c.arg(0));
    }
    long period = IntervalUnit.ofRank(unit.rank() - 1).size;
    long size = unit == IntervalUnit.SECOND ? 1 : unit.size;
    return c.strict(
        unit == IntervalUnit.SECOND ? SECONDS : Type.TINYINT,
        (in, out, i) -> out.longs[i] = in[0].longs[i] % period / size,
        c.arg(0));
  }

  private static Expr truncate(Call c, Expr timestamp) {
    Zone zone = c.session().zone();
    String name =
        c.text(0) instanceof Constant known && known.isPresent()
            ? DateFunctions.upper(known.value().string(0))
            : "";
    Long size = UNIT_SIZES.get(name);
    if (zone.isFixed() && size != null) {
      Divisor units = new Divisor(size);
      Kernel floor =
          Lanewise.integers((local, _) -> Lanewise.product(units.floorDiv(local), size))
              .orElse(
                  (in, out, i) ->
                      out.longs[i] = Math.multiplyExact(units.floorDiv(in[0].longs[i]), size));
      return c.cast(c.strict(TIMESTAMP_NTZ, floor, c.cast(timestamp, TIMESTAMP_NTZ)), TIMESTAMP);
    } else if (DateFunctions.period(name).isPresent()) {
      return c.cast(DateFunctions.truncate(c, c.cast(timestamp, Type.DATE), c.text(0)), TIMESTAMP);
    }
    return c.prepared(
        TIMESTAMP,
        DateFunctions::upper,
        (unit, in, out, i) -> {
          long instant = in[0].longs[i];
          switch (unit) {
            case "MICROSECOND" -> out.longs[i] = instant;
            case "MILLISECOND" -> out.longs[i] = instant - Math.floorMod(instant, 1000);
            case "SECOND" -> out.longs[i] = instant - Math.floorMod(instant, Times.SECOND);
            case "MINUTE" -> out.longs[i] = truncated(zone, instant, ChronoUnit.MINUTES);
            case "HOUR" -> out.longs[i] = truncated(zone, instant, ChronoUnit.HOURS);
            case "DAY", "DD" -> out.longs[i] = truncated(zone, instant, ChronoUnit.DAYS);
            default -> {
              long day = Times.day(zone.toLocal(instant));
              DateFunctions.period(unit)
                  .ifPresentOrElse(
                      period -> out.longs[i] = zone.startOf(period.start(day)),
                      () -> out.setNull(i));
            }
          }
        },
        timestamp,
        c.text(0));
  }

  private static long truncated(Zone zone, long instant, ChronoUnit unit) {
    return Times.micros(zone.at(instant).truncatedTo(unit).toInstant());
  }

  private static Expr monthsBetween(Call c) {
    Zone zone = c.session().zone();
    return c.strict(
        DOUBLE,
        (in, out, i) -> {
          long end = zone.dayOf(in[0].longs[i]);
          long start = zone.dayOf(in[1].longs[i]);
          double months = (double) (Calendar.months(end) - Calendar.months(start));
          boolean lastDays =
              Calendar.dayOfMonth(end + 1) == 1 && Calendar.dayOfMonth(start + 1) == 1;
          if (Calendar.dayOfMonth(end) != Calendar.dayOfMonth(start) && !lastDays) {
            long seconds =
                secondOfMonth(zone, in[0].longs[i], end)
                    - secondOfMonth(zone, in[1].longs[i], start);
            months += seconds / (31.0 * Times.DAY / Times.SECOND);
            months = in[2].isTrue(i) ? Math.round(months * 1e8) / 1e8 : months;
          }
          out.doubles[i] = months;
        },
        c.arg(0, TIMESTAMP),
        c.arg(1, TIMESTAMP),
        c.argOr(2, Constant.of(true)));
  }

  private static long secondOfMonth(Zone zone, long instant, long day) {
    return (Calendar.dayOfMonth(day) * Times.DAY + instant - zone.startOf(day)) / Times.SECOND;
  }

  private static TemporalUnit unit(Call c) {
    String name = c.constant(0, STRING).string(0);
    return switch (name) {
      case "QUARTER" -> IsoFields.QUARTER_YEARS;
      case "DAYOFYEAR" -> ChronoUnit.DAYS;
      case "MILLISECOND" -> ChronoUnit.MILLIS;
      case "MICROSECOND" -> ChronoUnit.MICROS;
      default -> ChronoUnit.valueOf(name + "S");
    };
  }

  private static Expr add(Call c) {
    TemporalUnit unit = unit(c);
    Expr start = c.arg(2, TIMESTAMP, TIMESTAMP_NTZ);
    Zone zone = c.session().zoneOf(start.type());

    Kernel.PerRow exact =
        (in, out, i) ->
            out.longs[i] =
                Times.micros(zone.at(in[1].longs[i]).plus(in[0].longs[i], unit).toInstant());
    Long size = zone.isFixed() ? UNIT_SIZES.get(c.constant(0, STRING).string(0)) : null;
    Kernel kernel =
        size == null
            ? exact
            : Lanewise.integers(
                    (count, instant) -> {
                      long amount = Lanewise.product(count, size);
                      return amount == Lanewise.UNSURE ? amount : Lanewise.sum(instant, amount);
                    })
                .orElse(exact);
    if (zone.isFixed() && (unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS)) {
      long months = unit == ChronoUnit.YEARS ? 12 : 1;
      kernel =
          Lanewise.integers(
                  (count, instant) -> zone.plusMonths(instant, Lanewise.product(count, months)))
              .orElse(exact);
    }
    return c.named("timestampadd").strict(start.type(), kernel, c.arg(1, BIGINT), start);
  }

  private static Expr difference(Call c) {
    TemporalUnit unit = unit(c);
    if (c.constant(0, STRING).string(0).equals("DAYOFYEAR")) {
      throw c.invalid("DAYOFYEAR is no unit of a difference");
    }
    Zone zone = c.session().zone();
    Kernel.PerRow exact =
        (in, out, i) ->
            out.longs[i] =
                unit.between(
                    zone.at(in[0].longs[i]).toLocalDateTime(),
                    zone.at(in[1].longs[i]).toLocalDateTime());
    Long size = zone.isFixed() ? UNIT_SIZES.get(c.constant(0, STRING).string(0)) : null;
    Divisor units = new Divisor(size == null ? 1 : size);
    Kernel kernel =
        size == null
            ? exact
            : Lanewise.integers(
                    (start, end) -> {
                      long elapsed = Lanewise.difference(end, start);
                      return elapsed == Lanewise.UNSURE ? elapsed : units.divide(elapsed);
                    })
                .orElse(exact);
    return c.strict(BIGINT, kernel, c.arg(1, TIMESTAMP), c.arg(2, TIMESTAMP));
  }

  private static Expr shift(
      Call c, Function<Zone, Kernel> inOneZone, Kernel.Prepared<Zone> kernel) {
    Expr timestamp = c.arg(0, TIMESTAMP);
    if (c.text(1) instanceof Constant name && name.isPresent()) {
      return c.strict(
          TIMESTAMP,
          inOneZone.apply(c.checked(() -> Zone.parse(name.value().string(0)))),
          timestamp);
    }
    return c.prepared(TIMESTAMP, Zone::parse, kernel, timestamp, c.text(1));
  }

  private static Expr fromSeconds(Call c) {
    if (c.type(0).isIntegral()) {
      return fromCount(c, Times.SECOND);
    }
    if (!c.type(0).isNumeric() && !c.type(0).is(Kind.VOID)) {
      throw c.wrongType(0, "a number");
    }
    return c.strict(
        TIMESTAMP,
        (in, out, i) -> {
          if (in[0].type.is(Kind.DECIMAL)) {
            out.longs[i] = in[0].decimal(i).movePointRight(6).longValueExact();
          } else if (Double.isFinite(in[0].doubles[i])) {
            out.longs[i] = (long) (in[0].doubles[i] * Times.SECOND);
          } else {
            out.setNull(i);
          }
        },
        c.number(0));
  }

  private static Expr fromCount(Call c, long unit) {
    return c.strict(
        TIMESTAMP,
        Lanewise.integers((count, _) -> Lanewise.product(count, unit))
            .orElse((in, out, i) -> out.longs[i] = Math.multiplyExact(in[0].longs[i], unit)),
        Operators.whole(c));
  }

  private static Expr toCount(Call c, long unit) {
    Divisor units = new Divisor(unit);
    return c.strict(
        BIGINT,
        Lanewise.integers((instant, _) -> units.floorDiv(instant)).ascending(),
        c.type(0).isTimestamp() ? c.arg(0) : c.arg(0, Kind.TIMESTAMP));
  }
}
