package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Measure.Kind;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a step's value, and the cells that it is compared with, as quantities. For one thread. */
public final class QuantityReader {
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int NANO_DIGITS = 9;
  private static final Words YES = new Words("true", "t", "yes", "y", "1");
  private static final Words NO = new Words("false", "f", "no", "n", "0");
  private static final Pattern WEEKDAY =
      Pattern.compile(
          "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\\.?,? ++",
          Pattern.CASE_INSENSITIVE);

  /** As C and the date command print it: {@code Mar 7 10:09:17 UTC 2018}. */
  private static final Pattern YEAR_LAST =
      Pattern.compile("([A-Za-z]{3}) ++(\\d\\d?) (\\d\\d?:.{2,32}) (\\d{4})");

  private final AmountReader amounts = new AmountReader();
  private final TimeReader time = new TimeReader();

  /** What a bare value is, or null if it is just text. A number must be as programs write it. */
  public @Nullable Quantity value(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (Words.TRUE.contains(bytes, 0, bytes.length)
        || Words.FALSE.contains(bytes, 0, bytes.length)) {
      return cell(bytes, new Measure(Kind.BOOLEAN));
    }
    if (readTime(bytes, 0, bytes.length)) {
      return time(
          new Measure(!time.hasDate() ? Kind.TIME : time.hasTime() ? Kind.TIMESTAMP : Kind.DATE));
    }
    Quantity amount = amounts.read(text);
    boolean isCode =
        amount != null
            && amount.measure().kind() == Kind.NUMBER
            && (AmountReader.hasLeadingZero(text) || AmountReader.plainNumber(text) == null);
    return isCode ? null : amount;
  }

  /** A cell as something that compares with a measure, or null if it is not. */
  public @Nullable Quantity cell(byte[] bytes, Measure measure) {
    int from = Words.trimStart(bytes, 0, bytes.length);
    int to = Words.trimEnd(bytes, from, bytes.length);
    return switch (measure.kind()) {
      case BOOLEAN ->
          Quantity.of(
              measure,
              YES.contains(bytes, from, to) ? BigDecimal.ONE : null,
              NO.contains(bytes, from, to) ? BigDecimal.ZERO : null);
      case DATE, TIMESTAMP, TIME ->
          readTime(bytes, from, to) && time.hasDate() == measure.isCalendar()
              ? time(measure)
              : null;
      case NUMBER, MONEY, PERCENTAGE -> {
        Quantity amount = hasDigit(bytes) ? amounts.read(new String(bytes, UTF_8)) : null;
        yield amount != null && compare(amount.measure(), measure) ? amount : null;
      }
    };
  }

  /** A number may stand for money, but TOP 10 is no number, and 5% is neither 5 nor 0.05. */
  private static boolean compare(Measure one, Measure other) {
    return one.equals(other)
        || (one.kind() == Kind.NUMBER && hasSymbol(other))
        || (other.kind() == Kind.NUMBER && hasSymbol(one));
  }

  private static boolean hasSymbol(Measure measure) {
    return measure.kind() == Kind.MONEY && !AmountReader.isCode(measure.currency());
  }

  private static boolean hasDigit(byte[] bytes) {
    for (byte character : bytes) {
      if (DigitGroups.isDigit(character)) {
        return true;
      }
    }
    return false;
  }

  private boolean readTime(byte[] bytes, int from, int to) {
    if (time.read(bytes, from, to)) {
      return true;
    }
    if (!hasDigit(bytes)) {
      return false;
    }
    String text = new String(bytes, from, to - from, UTF_8);
    Matcher weekday = WEEKDAY.matcher(text);
    String date = weekday.lookingAt() ? text.substring(weekday.end()) : text;
    Matcher yearLast = YEAR_LAST.matcher(date);
    byte[] usual =
        (yearLast.matches() ? yearLast.replaceFirst("$1 $2 $4 $3") : date).getBytes(UTF_8);
    return time.read(usual, 0, usual.length) && time.hasDate();
  }

  private @Nullable Quantity time(Measure measure) {
    return measure.isCalendar()
        ? Quantity.of(measure, on(time.dayFirst(), measure), on(time.monthFirst(), measure))
        : Quantity.of(measure, BigDecimal.valueOf(time.nanoOfDay()), null);
  }

  private @Nullable BigDecimal on(long day, Measure measure) {
    if (day == TimeReader.NO_DAY) {
      return null;
    }
    long second = time.epochSecond(day);
    return measure.kind() == Kind.DATE
        ? BigDecimal.valueOf(Math.floorDiv(second, SECONDS_PER_DAY))
        : BigDecimal.valueOf(second).add(BigDecimal.valueOf(time.nano(), NANO_DIGITS));
  }
}
