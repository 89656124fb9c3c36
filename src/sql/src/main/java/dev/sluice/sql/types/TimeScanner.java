package dev.sluice.sql.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.PlanningClock;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Zone;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Reads one text as a date, time or timestamp, in the forms that Spark's casts accept. */
public final class TimeScanner {
  private final Slots text;
  private final int slot;
  private final Type target;
  private final int end;
  private int at;
  private @Nullable Zone writtenZone;

  public TimeScanner(Slots text, int slot, Type target) {
    this.text = text;
    this.slot = slot;
    this.target = target;
    at = Utf8.skipBlanks(text.bytes, text.starts[slot], text.ends[slot]);
    end = Utf8.dropBlanks(text.bytes, at, text.ends[slot]);
  }

  /** The value as the target type stores it. */
  public long read(Zone session) {
    try {
      return switch (target.kind()) {
        case DATE -> Times.day(date(7));
        case TIME -> timeAlone();
        default -> timestamp(session);
      };
    } catch (DateTimeException | ArithmeticException e) {
      throw malformed();
    }
  }

  /** Reads {@code year[-month[-day]]}, and the space or T that may follow the day. */
  private LocalDate date(int yearDigits) {
    int sign = skip('-') ? -1 : 1;
    if (sign > 0) {
      skip('+');
    }
    int year = sign * number(4, yearDigits);
    int month = at == end ? 1 : after('-');
    if (at == end) {
      return LocalDate.of(year, month, 1);
    }
    int day = after('-');
    if (at < end && (!(skip(' ') || skip('T')) || (at == end && !target.is(Type.Kind.DATE)))) {
      throw malformed();
    }
    return LocalDate.of(year, month, day);
  }

  private long timestamp(Zone session) {
    boolean timeOnly = startsWithTime();
    LocalDate date = timeOnly ? null : date(6);
    long time = at == end && !timeOnly ? 0 : time();
    Zone zone = writtenZone != null ? writtenZone : session;
    if (target.is(Type.Kind.TIMESTAMP_NTZ)) {
      if (date == null) {
        throw malformed();
      }
      zone = Zone.UTC;
    }
    if (date == null) {
      PlanningClock.noteReading();
    }
    long day =
        date != null ? date.toEpochDay() : Times.day(zone.toLocal(Times.micros(Instant.now())));
    return zone.toInstant(Math.addExact(Math.multiplyExact(day, Times.DAY), time));
  }

  private long timeAlone() {
    long time = startsWithTime() ? time() : -1;
    if (time < 0 || writtenZone != null) {
      throw malformed();
    }
    return time;
  }

  private boolean startsWithTime() {
    if (at == text.starts[slot] && skip('T')) {
      return true;
    }
    int next = at;
    while (next < end && isDigit(next)) {
      next++;
    }
    return next < end && text.bytes[next] == ':';
  }

  /** Reads {@code hour[:minute[:second[.fraction][zone]]]}. */
  private long time() {
    int hour = number(1, 2);
    int minute = at == end ? 0 : after(':');
    int second = at == end ? 0 : after(':');
    long fraction = 0;
    if (skip('.')) {
      for (long place = Times.SECOND / 10; at < end && isDigit(at); place /= 10) {
        fraction += (text.bytes[at++] - '0') * place;
      }
    }
    if (at + 1 == end && text.bytes[at] == 'Z') {
      writtenZone = Zone.UTC;
    } else if (at < end) {
      writtenZone = Zone.parse(new String(text.bytes, at, end - at, UTF_8).trim());
    }
    return LocalTime.of(hour, minute, second).toSecondOfDay() * Times.SECOND + fraction;
  }

  private int after(char separator) {
    if (!skip(separator)) {
      throw malformed();
    }
    return number(1, 2);
  }

  private int number(int fewestDigits, int mostDigits) {
    int start = at;
    int value = 0;
    while (at < end && isDigit(at)) {
      value = 10 * value + text.bytes[at++] - '0';
    }
    if (at - start < fewestDigits || at - start > mostDigits) {
      throw malformed();
    }
    return value;
  }

  private boolean isDigit(int index) {
    return text.bytes[index] >= '0' && text.bytes[index] <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < end && text.bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private RowFailure malformed() {
    return TextCasts.malformed(text, slot, target);
  }
}
