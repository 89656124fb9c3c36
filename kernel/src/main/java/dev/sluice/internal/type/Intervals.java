package dev.sluice.internal.type;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Period;

/** Day-time and month-day-nanosecond intervals, between their stored bytes and ISO 8601. */
public final class Intervals {
  /** Days and milliseconds. The other kind has months, days and nanoseconds. */
  static final int DAY_TIME_WIDTH = 8;

  static final int MONTH_DAY_NANO_WIDTH = 16;

  private Intervals() {}

  static String text(byte[] cell) {
    ByteBuffer bytes = ByteBuffer.wrap(cell).order(LITTLE_ENDIAN);
    boolean dayTime = bytes.remaining() == DAY_TIME_WIDTH;
    Period period = Period.of(0, dayTime ? 0 : bytes.getInt(), bytes.getInt()).normalized();
    Duration time = dayTime ? Duration.ofMillis(bytes.getInt()) : Duration.ofNanos(bytes.getLong());
    return period + (time.isZero() ? "" : time.toString().substring(1));
  }

  /**
   * The stored form of an interval's text.
   *
   * @throws DateTimeException if the text is no interval
   * @throws ArithmeticException if an interval of this width cannot hold it
   */
  @SuppressWarnings("JavaPeriodGetDays") // Intervals keep months and days apart too.
  public static byte[] parse(String text, int width) {
    int split = text.replace('t', 'T').indexOf('T');
    String days = split < 0 ? text : text.substring(0, split);
    Period period = days.equalsIgnoreCase("P") && split > 0 ? Period.ZERO : Period.parse(days);
    Duration time =
        split < 0
            ? Duration.ZERO
            : Duration.parse((text.startsWith("-") ? "-P" : "P") + text.substring(split));
    ByteBuffer bytes = ByteBuffer.allocate(width).order(LITTLE_ENDIAN);
    if (width == MONTH_DAY_NANO_WIDTH) {
      return bytes
          .putInt(Math.toIntExact(period.toTotalMonths()))
          .putInt(period.getDays())
          .putLong(time.toNanos())
          .array();
    }
    if (period.toTotalMonths() != 0 || !time.equals(Duration.ofMillis(time.toMillis()))) {
      throw new ArithmeticException("only days and milliseconds fit");
    }
    return bytes.putInt(period.getDays()).putInt(Math.toIntExact(time.toMillis())).array();
  }
}
