package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Divisor;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Calendar;
import dev.sluice.internal.function.Rounding;
import dev.sluice.internal.function.Zone;
import dev.sluice.test.support.Dice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The engine's arithmetic on bare numbers, against the JDK's. */
class LaneArithmeticTest {
  /** Of any magnitude, and often next to a power of two. */
  private static long number(Dice dice) {
    return dice.oneIn(4)
        ? (1L << dice.below(64)) + dice.below(3) - 1
        : dice.anyLong() >> dice.below(64);
  }

  @Test
  void aDivisorDividesAsTheProcessorDoes() {
    Dice.trials(
        "divisor",
        2000,
        dice -> {
          long by = Math.max(1, number(dice) & Long.MAX_VALUE);
          Divisor divisor = new Divisor(by);
          for (int k = 0; k < 50; k++) {
            long n = dice.oneIn(3) ? number(dice) / by * by + dice.below(3) - 1 : number(dice);
            assertThat(
                    new long[] {
                      divisor.floorDiv(n),
                      divisor.floorMod(n),
                      divisor.divide(n),
                      divisor.remainder(n)
                    })
                .as("%d by %d", n, by)
                .isEqualTo(new long[] {Math.floorDiv(n, by), Math.floorMod(n, by), n / by, n % by});
            int small = (int) n;
            if (by <= Integer.MAX_VALUE) {
              assertThat(divisor.remainderOfInt(small))
                  .as("%d by %d", small, by)
                  .isEqualTo(small % by);
            }
          }
        });
  }

  @Test
  void theCalendarIsJavasForAnyDay() {
    Dice.trials(
        "calendar",
        20_000,
        dice -> {
          int day = (int) number(dice);
          int months = (int) number(dice);
          LocalDate date = LocalDate.ofEpochDay(day);
          assertThat(
                  new long[] {
                    Calendar.year(day),
                    Calendar.month(day),
                    Calendar.dayOfMonth(day),
                    Calendar.dayOfYear(day),
                    Calendar.weekday(day),
                    Calendar.isoWeek(day),
                    Calendar.lastDayOfMonth(day),
                    Calendar.plusMonths(day, months),
                    Calendar.Period.QUARTER.start(day),
                    Calendar.day(date.getYear(), date.getMonthValue(), date.getDayOfMonth())
                  })
              .as("%s", date)
              .isEqualTo(
                  new long[] {
                    date.getYear(),
                    date.getMonthValue(),
                    date.getDayOfMonth(),
                    date.getDayOfYear(),
                    date.getDayOfWeek().getValue() - 1,
                    date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                    date.withDayOfMonth(date.lengthOfMonth()).toEpochDay(),
                    date.plusMonths(months).toEpochDay(),
                    date.with(IsoFields.DAY_OF_QUARTER, 1).toEpochDay(),
                    day
                  });
        });
  }

  @Test
  void aZoneHasItsOffsetsAroundEveryChangeOfItsClocks() {
    for (String name :
        List.of("America/Los_Angeles", "Africa/Casablanca", "Africa/Cairo", "Pacific/Apia")) {
      ZoneId id = ZoneId.of(name);
      Zone zone = new Zone(id);
      for (ZoneOffsetTransition change : id.getRules().getTransitions()) {
        long at = change.toEpochSecond() * 1_000_000;
        assertThat(zone.toLocal(at - 1) - (at - 1))
            .isEqualTo(change.getOffsetBefore().getTotalSeconds() * 1_000_000L);
        assertThat(zone.toLocal(at) - at)
            .isEqualTo(change.getOffsetAfter().getTotalSeconds() * 1_000_000L);
        for (int hours = -50; hours <= 50; hours++) {
          LocalDateTime local = change.getDateTimeBefore().plusHours(hours);
          assertThat(zone.toInstant(Times.micros(local)))
              .isEqualTo(Times.micros(local.atZone(id).toInstant()));
        }
      }
    }
  }

  @Test
  void aFloatIsRoundedAsItsSpellingIs() {
    Dice.trials(
        "rounding",
        300,
        dice -> {
          Type type = dice.oneIn(3) ? Type.FLOAT : Type.DOUBLE;
          RoundingMode mode = dice.oneIn(2) ? RoundingMode.HALF_UP : RoundingMode.HALF_EVEN;
          int scale = dice.below(22) - 2;
          Slots in = new Slots(type).reset(200);
          for (int i = 0; i < in.count; i++) {
            double tie = BigDecimal.valueOf((number(dice) >> 8) * 10 + 5, scale + 1).doubleValue();
            in.setFloating(i, tie + (dice.below(3) - 1) * Math.ulp(tie));
          }
          Slots out = new Slots(type).reset(in.count);
          Rounding.kernel(type, scale, mode, type).apply(new Slots[] {in}, out);
          for (int i = 0; i < in.count; i++) {
            BigDecimal rounded = BigDecimal.valueOf(in.doubles[i]).setScale(scale, mode);
            assertThat(out.unpacked().doubles[i])
                .as("%s to %d", in.doubles[i], scale)
                .isEqualTo(type.equals(Type.FLOAT) ? rounded.floatValue() : rounded.doubleValue());
          }
        });
  }

  @Test
  void numbersAreSpelledAsJavaSpellsThem() {
    Dice.trials(
        "digits",
        20_000,
        dice -> {
          long n = dice.oneIn(3) ? Digits.power(dice.below(19)) - dice.below(2) : number(dice);
          int least = 1 + dice.below(22);
          assertThat(new TextBuffer().append(n)).hasToString(Long.toString(n));
          assertThat(new TextBuffer().appendDigits(n & Long.MAX_VALUE, least))
              .hasToString(String.format(Locale.ROOT, "%0" + least + "d", n & Long.MAX_VALUE));
        });
  }
}
