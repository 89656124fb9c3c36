package dev.sluice.sql.types;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Zone;

/** Casts between text and dates or timestamps. */
final class TimeCasts {
  /** Made only when a column is cast, as a constant would not repay it. */
  private static final class Reading {
    static final TimeReader ISO = TimeReader.ofCasts();
  }

  private static final class Printing {
    static final TimePrinter DATE = requireNonNull(TimePrinter.of("yyyy-MM-dd"));
    static final TimePrinter TIMESTAMP =
        requireNonNull(TimePrinter.of("yyyy-MM-dd HH:mm:ss.SSSSSS"));
  }

  private static final int COST = 10;

  private TimeCasts() {}

  static Kernel fromText(Type to, Zone zone) {
    Kernel.PerRow scanning =
        (in, out, i) -> out.longs[i] = new TimeScanner(in[0], i, to).read(zone);
    return forColumns((in, out) -> Reading.ISO.read(in, out, zone, scanning), scanning);
  }

  static Kernel toText(Type from, Zone zone) {
    Kernel.PerRow spelling = (in, out, i) -> out.setString(i, TextCasts.format(in[0], i, zone));
    Zone clock = from.is(Type.Kind.TIMESTAMP) ? zone : Zone.UTC;
    Kernel.PerRow dates =
        (in, out, i) -> {
          long start = Lanewise.product(in[0].longs[i], Times.DAY);
          if (TimePrinter.covers(start)) {
            Printing.DATE.print(start, out, i);
          } else {
            spelling.apply(in, out, i);
          }
        };
    Kernel.PerRow timestamps =
        (in, out, i) -> {
          if (TimePrinter.covers(in[0].longs[i])) {
            Printing.TIMESTAMP.print(clock.toLocal(in[0].longs[i]), out, i);
            dropTrailingZeros(out, i);
          } else {
            spelling.apply(in, out, i);
          }
        };
    return from.is(Type.Kind.DATE)
        ? forColumns(dates, spelling).total(COST)
        : forColumns(timestamps, spelling);
  }

  private static Kernel forColumns(Kernel kernel, Kernel forConstants) {
    return (in, out) -> (out.count == 1 ? forConstants : kernel).apply(in, out);
  }

  /** Drops the point too, if no digit follows it. */
  private static void dropTrailingZeros(Slots texts, int i) {
    int end = texts.ends[i];
    while (texts.bytes[end - 1] == '0') {
      end--;
    }
    texts.ends[i] = texts.bytes[end - 1] == '.' ? end - 1 : end;
  }
}
