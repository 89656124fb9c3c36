package dev.sluice.sql.types;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Zone;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of Spark's datetime patterns, which are Java's with some letters barred or changed. */
public final class TimeFormat {
  /** A quotation, or a run of one letter. */
  private static final Pattern ELEMENT = Pattern.compile("'[^']*+'?|([A-Za-z])\\1*+");

  private static final String BARRED = "ABnNpYWwuec";
  private static final String PRINTED_ONLY = "EFqQ";
  private static final String NO_NARROW_FORM = "GMLEQq";
  private static final int LONGEST_YEAR = 6;

  /** Java recurses on each optional section. */
  private static final int LONGEST_PATTERN = 1_000;

  private static final int PRINTING_COST = 10;
  private static final int JAVA_COST = 200;

  private final String pattern;
  private final DateTimeFormatter formatter;

  public TimeFormat(String pattern, boolean parsing) {
    this.pattern = pattern;
    if (pattern.length() > LONGEST_PATTERN) {
      throw invalid("it has more than " + LONGEST_PATTERN + " characters");
    }
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    boolean hasEra = ELEMENT.matcher(pattern).results().anyMatch(run -> "G".equals(run.group(1)));
    StringBuilder pending = new StringBuilder();
    Matcher run = ELEMENT.matcher(pattern);
    try {
      while (run.find()) {
        char letter = run.group().charAt(0);
        int count = run.group().length();
        if (BARRED.indexOf(letter) >= 0
            || (parsing && PRINTED_ONLY.indexOf(letter) >= 0)
            || (count > 4 && NO_NARROW_FORM.indexOf(letter) >= 0)
            || (count > LONGEST_YEAR && letter == 'y')) {
          throw invalid(run.group() + " is not allowed");
        } else if (letter == 'S' && parsing) {
          // Spark reads up to this many digits, where Java wants exactly this many.
          run.appendReplacement(pending, "");
          builder
              .appendPattern(pending.toString())
              .appendFraction(ChronoField.NANO_OF_SECOND, 1, count, false);
          pending.setLength(0);
        } else {
          run.appendReplacement(pending, letter == 'y' && !hasEra ? "u".repeat(count) : "$0");
        }
      }
      builder.appendPattern(run.appendTail(pending).toString());
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
    formatter =
        builder
            .toFormatter(Locale.US)
            .withChronology(IsoChronology.INSTANCE)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  private RowFailure invalid(String why) {
    return new RowFailure(Spelling.quote(pattern) + " is not a valid datetime pattern: " + why);
  }

  /** A kernel that writes instants by this pattern. */
  public Kernel printing(Zone zone) {
    TimePrinter printer = TimePrinter.of(pattern);
    if (printer == null) {
      return Kernel.perRow((in, out, i) -> out.setString(i, format(in[0].longs[i], zone)))
          .costing(JAVA_COST);
    }
    return Kernel.perRow(
            (in, out, i) -> {
              long instant = in[0].longs[i];
              if (TimePrinter.covers(instant)) {
                printer.print(zone.toLocal(instant), out, i);
              } else {
                out.setString(i, format(instant, zone));
              }
            })
        .total(PRINTING_COST);
  }

  /** A kernel that reads texts by this pattern, as timestamps of a type. */
  public Kernel parsing(Type type, Zone zone) {
    TimeReader reader = TimeReader.of(pattern);
    Kernel.PerRow java = (in, out, i) -> out.longs[i] = parse(in[0].string(i), type, zone);
    return (in, out) -> reader.read(in, out, zone, java);
  }

  public String format(long instant, Zone zone) {
    return formatter.format(zone.at(instant));
  }

  /** Fields that the pattern lacks are those of 1970-01-01 00:00. */
  public long parse(String text, Type type, Zone zone) {
    try {
      // This way of parsing builds no stack trace for a text that does not fit.
      ParsePosition position = new ParsePosition(0);
      if (!(formatter.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed)
          || position.getIndex() < text.length()) {
        throw misfit(text);
      }
      LocalDateTime local = LocalDateTime.of(date(parsed), time(parsed));
      ZoneId written = parsed.query(TemporalQueries.zone());
      if (type.is(Type.Kind.TIMESTAMP_NTZ)) {
        return Times.micros(local);
      }
      return Times.micros(local.atZone(written != null ? written : zone.id).toInstant());
    } catch (DateTimeException e) {
      throw misfit(text);
    }
  }

  private RowFailure misfit(String text) {
    return new RowFailure(
        Spelling.quote(text) + " does not fit the pattern " + Spelling.quote(pattern));
  }

  private static LocalDate date(TemporalAccessor parsed) {
    LocalDate whole = parsed.query(TemporalQueries.localDate());
    if (whole != null) {
      return whole;
    }
    int year = field(parsed, ChronoField.YEAR, 1970);
    if (!parsed.isSupported(ChronoField.DAY_OF_YEAR)) {
      return LocalDate.of(
          year,
          field(parsed, ChronoField.MONTH_OF_YEAR, 1),
          field(parsed, ChronoField.DAY_OF_MONTH, 1));
    }
    LocalDate date = LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR));
    if (field(parsed, ChronoField.MONTH_OF_YEAR, date.getMonthValue()) != date.getMonthValue()
        || field(parsed, ChronoField.DAY_OF_MONTH, date.getDayOfMonth()) != date.getDayOfMonth()) {
      throw new DateTimeException("the fields disagree");
    }
    return date;
  }

  private static LocalTime time(TemporalAccessor parsed) {
    LocalTime whole = parsed.query(TemporalQueries.localTime());
    if (whole != null) {
      return whole;
    }
    int halfDay =
        field(parsed, ChronoField.HOUR_OF_AMPM, 0) + 12 * field(parsed, ChronoField.AMPM_OF_DAY, 0);
    return LocalTime.of(
        field(parsed, ChronoField.HOUR_OF_DAY, halfDay),
        field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
        field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
        field(parsed, ChronoField.NANO_OF_SECOND, 0));
  }

  private static int field(TemporalAccessor parsed, ChronoField field, int absent) {
    return parsed.isSupported(field) ? parsed.get(field) : absent;
  }
}
