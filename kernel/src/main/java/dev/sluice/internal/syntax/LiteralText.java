package dev.sluice.internal.syntax;

import dev.sluice.Literal;
import dev.sluice.internal.text.AmountReader;
import dev.sluice.internal.text.TimeReader;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import dev.sluice.internal.type.Intervals;
import dev.sluice.internal.type.Uuids;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a value's text as a column's type. All display text reads back. */
final class LiteralText {
  private LiteralText() {}

  /** The literal that a text is in a domain, or null if it is none. */
  static @Nullable Literal read(String text, Domain domain) {
    try {
      return switch (domain) {
        case Domain.Text _, Domain.OnlyNull _ -> Literal.of(text);
        case Domain.Binary binary when binary.fitsUuids() && Uuids.isOne(text) ->
            Literal.of(Uuids.parse(text));
        case Domain.Binary _ -> Literal.of(Domain.Binary.parse(text));
        case Domain.Interval interval ->
            Literal.of(Intervals.parse(text.strip(), interval.width()));
        case Domain.Floating floats -> floating(text.strip(), floats);
        case Counted counted -> counted(text.strip(), counted.kind());
        case Domain.Nested _ -> null;
      };
    } catch (DateTimeException | ArithmeticException unreadable) {
      return null;
    }
  }

  /** What to write instead of a text that {@link #read} refused. */
  static String hint(Domain domain) {
    return switch (domain) {
      case Counted counted when !counted.isNumber() ->
          "write "
              + switch (counted.kind()) {
                case BOOLEAN -> "true or false";
                case DATE -> "a date such as 2024-03-31";
                case TIME -> "a time such as 18:30:00";
                case TIMESTAMP -> "a date or time such as 2024-03-31 or 2024-03-31 18:30:00";
                case DURATION -> "a duration such as PT1H30M";
                default -> "an interval such as P1Y6M";
              };
      case Domain.Interval _ -> "write an interval such as P2DT12H";
      case Domain.Nested _ -> "use contains, a null test or SQL";
      default -> "write a number such as 1234.5";
    };
  }

  private static @Nullable Literal floating(String text, Domain.Floating domain) {
    BigDecimal number = AmountReader.plainNumber(text);
    if (number != null) {
      return domain.nearest(number).map(Literal::new).orElseGet(() -> Literal.of(number));
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Literal.of(Double.NaN);
      case "inf", "+inf", "infinity", "+infinity" -> Literal.of(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> Literal.of(Double.NEGATIVE_INFINITY);
      default -> null;
    };
  }

  private static @Nullable Literal counted(String text, Counted.Kind kind) {
    return switch (kind) {
      case INTEGER, DECIMAL -> {
        BigDecimal number = AmountReader.plainNumber(text);
        yield number == null ? null : Literal.of(number);
      }
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> Literal.of(true);
            case "false", "0" -> Literal.of(false);
            default -> null;
          };
      case DATE -> Literal.of(LocalDate.parse(text));
      case TIME -> Literal.of(LocalTime.parse(text));
      case TIMESTAMP -> timestamp(text);
      case DURATION -> Literal.of(Duration.parse(text));
      case MONTHS -> {
        Period period = Period.parse(text);
        yield period.withDays(0).equals(period) ? Literal.of(period.toTotalMonths()) : null;
      }
    };
  }

  private static Literal timestamp(String text) {
    TemporalAccessor parsed =
        Timestamps.FORMAT.parseBest(
            text.replaceFirst("(?<=-\\d\\d) ", "T").replace(" ", ""),
            OffsetDateTime::from,
            LocalDateTime::from,
            LocalDate::from);
    return switch (parsed) {
      case OffsetDateTime time ->
          Literal.of(asStored(time.toLocalDateTime()).toInstant(time.getOffset()));
      case LocalDateTime time -> Literal.of(asStored(time));
      default -> new Literal(parsed);
    };
  }

  private static LocalDateTime asStored(LocalDateTime time) {
    LocalDateTime end = TimeReader.END_OF_TIME;
    return time.isAfter(end) && time.getYear() == end.getYear() ? end : time;
  }

  private static final class Timestamps {
    static final DateTimeFormatter FORMAT =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .parseLenient() // Takes +02, +0200 and +02:00.
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
  }
}
