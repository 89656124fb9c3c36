package dev.sluice.sql.types;

import static dev.sluice.internal.expression.Kernel.perRow;

import dev.sluice.internal.expression.IntervalUnit;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.NumberCasts;
import dev.sluice.internal.function.Zone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The casts that Spark allows in ANSI mode. Their kernels have no state. */
public final class Casts {

  private Casts() {}

  /**
   * Returns null if there is no such cast.
   *
   * @param orNull whether a value that cannot be cast gives NULL, within an array or struct too
   */
  public static @Nullable Kernel kernel(Type from, Type to, Session session, boolean orNull) {
    if (from.is(Kind.VOID)) {
      return (in, out) -> {};
    }
    if (ArrowTypes.hasForeignPart(from)) {
      return null;
    }
    Kernel kernel =
        from.kind() == to.kind() && !to.isAtomic()
            ? nested(from, to, session, orNull)
            : atomic(from, to, session);
    return kernel != null && orNull ? kernel.orNull() : kernel;
  }

  private static @Nullable Kernel atomic(Type from, Type to, Session session) {
    if (from.storage() == Type.Storage.BYTES && to.storage() == Type.Storage.BYTES) {
      return Kernel.slicing((in, out, i) -> out.setRange(i, in[0].starts[i], in[0].ends[i]))
          .total(1);
    } else if (from.equals(to)) {
      return perRow((in, out, i) -> out.copy(i, in[0], i));
    } else if (to.is(Kind.STRING) && from.isIntegral()) {
      return NumberCasts.DIGITS;
    } else if (to.is(Kind.STRING)) {
      return TextCasts.toText(from, session.zone());
    } else if (from.is(Kind.STRING)) {
      return TextCasts.fromText(to, session.zone());
    } else if (from.isDated() && to.isDated()) {
      return dated(from, to, session);
    } else if (from.isInterval() || to.isInterval()) {
      return interval(from, to);
    } else if (from.is(Kind.TIMESTAMP)) {
      return to.isNumeric() ? timestampToNumber(to) : null;
    } else if (to.is(Kind.TIMESTAMP)) {
      return from.isNumeric() ? numberToTimestamp(from) : null;
    }
    return (from.isNumeric() || from.is(Kind.BOOLEAN)) && (to.isNumeric() || to.is(Kind.BOOLEAN))
        ? NumberCasts.kernel(from, to)
        : null;
  }

  /** Whether a cast is sooner made in two, to TIMESTAMP_NTZ and from it, and is the same. */
  public static boolean goesByClockTime(Type from, Type to, Session session) {
    return (from.is(Kind.TIMESTAMP) && to.is(Kind.DATE))
        || (from.is(Kind.DATE) && to.is(Kind.TIMESTAMP) && session.zone().isFixed());
  }

  private static Kernel dated(Type from, Type to, Session session) {
    Zone source = session.zoneOf(from);
    Zone target = session.zoneOf(to);
    if (from.is(Kind.DATE)) {
      Kernel.PerRow start = (in, out, i) -> out.longs[i] = target.startOf(in[0].longs[i]);
      return to.is(Kind.TIMESTAMP)
          ? start
          : Lanewise.integers((day, _) -> Lanewise.product(day, Times.DAY)).orElse(start);
    } else if (!to.is(Kind.DATE)) {
      return from.is(Kind.TIMESTAMP) ? source.toLocal() : target.toInstant();
    }
    return from.is(Kind.TIMESTAMP)
        ? perRow((in, out, i) -> out.longs[i] = Times.day(source.toLocal(in[0].longs[i])))
        : Lanewise.integers((local, _) -> Times.day(local)).ascending();
  }

  private static Kernel timestampToNumber(Type to) {
    if (to.is(Kind.DECIMAL)) {
      return perRow((in, out, i) -> out.setDecimal(i, BigDecimal.valueOf(in[0].longs[i], 6)));
    }
    return to.isIntegral()
        ? perRow(
            (in, out, i) -> out.longs[i] = to.checked(Math.floorDiv(in[0].longs[i], Times.SECOND)))
        : perRow(
            (in, out, i) ->
                NumberCasts.setFromDouble(out, i, in[0].longs[i] / (double) Times.SECOND));
  }

  private static Kernel numberToTimestamp(Type from) {
    if (from.isIntegral()) {
      return perRow((in, out, i) -> out.longs[i] = TimeUnit.SECONDS.toMicros(in[0].longs[i]));
    }
    return from.isFloating()
        ? perRow((in, out, i) -> NumberCasts.setFromDouble(out, i, in[0].doubles[i] * Times.SECOND))
        : perRow(
            (in, out, i) ->
                out.longs[i] =
                    in[0].decimal(i).round(Decimals.SCALA_DIGITS).movePointRight(6).longValue());
  }

  /** An interval stands for a count of its last unit. */
  private static @Nullable Kernel interval(Type from, Type to) {
    long unit = (to.isInterval() ? to : from).lastUnit().size;
    if (from.kind() == to.kind()) {
      long kept = to.lastUnit() == IntervalUnit.SECOND ? 1 : unit;
      return perRow((in, out, i) -> out.longs[i] = in[0].longs[i] / kept * kept);
    } else if (from.isIntegral() || from.is(Kind.DECIMAL)) {
      BigDecimal size = BigDecimal.valueOf(unit);
      return perRow(
          (in, out, i) ->
              out.longs[i] =
                  NumberCasts.toWhole(in[0].decimal(i).multiply(size), RoundingMode.HALF_UP, to));
    } else if (to.isIntegral()) {
      return perRow((in, out, i) -> out.longs[i] = to.checked(in[0].longs[i] / unit));
    } else if (to.is(Kind.DECIMAL)) {
      return from.lastUnit() == IntervalUnit.SECOND
          ? perRow((in, out, i) -> out.setDecimal(i, BigDecimal.valueOf(in[0].longs[i], 6)))
          : perRow((in, out, i) -> out.setDecimal(i, BigDecimal.valueOf(in[0].longs[i] / unit)));
    }
    return null;
  }

  private static @Nullable Kernel nested(Type from, Type to, Session session, boolean orNull) {
    if (from.children().size() != to.children().size()) {
      return null;
    }
    List<Kernel> parts = new ArrayList<>();
    for (int k = 0; k < to.children().size(); k++) {
      Kernel part = kernel(from.children().get(k), to.children().get(k), session, orNull);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    if (orNull && to.is(Kind.MAP) && !to.key().equals(Coercion.wider(from.key(), to.key()))) {
      // A key may not become NULL.
      return null;
    }
    return (in, out) -> {
      for (int k = 0; k < parts.size(); k++) {
        Slots source = in[0].children[k];
        Slots target = out.children[k].reset(to.is(Kind.STRUCT) ? out.count : source.count);
        target.inherit(source, true);
        parts.get(k).apply(new Slots[] {source}, target);
        target.unpacked();
      }
      if (!to.is(Kind.STRUCT)) {
        System.arraycopy(in[0].starts, 0, out.starts, 0, out.count);
        System.arraycopy(in[0].ends, 0, out.ends, 0, out.count);
      }
      out.raiseFailures();
    };
  }
}
