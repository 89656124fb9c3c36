package dev.sluice.sql;

import static dev.sluice.sql.Kernel.perRow;

import dev.sluice.sql.Type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The casts that Spark allows in ANSI mode. Their kernels have no state. */
final class Casts {
  static final Kernel SAME_LONGS =
      (in, out) -> System.arraycopy(in[0].longs, 0, out.longs, 0, out.count);

  private Casts() {}

  /**
   * Returns null if there is no such cast.
   *
   * @param orNull whether a value that cannot be cast gives NULL, within an array or struct too
   */
  static @Nullable Kernel kernel(Type from, Type to, Session session, boolean orNull) {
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
      return Kernel.slicing((in, out, i) -> out.setRange(i, in[0].starts[i], in[0].ends[i]));
    } else if (from.equals(to)) {
      return perRow((in, out, i) -> out.copy(i, in[0], i));
    } else if (to.is(Kind.STRING)) {
      return perRow((in, out, i) -> out.setString(i, TextCasts.format(in[0], i, session.zone())));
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
    } else if (!(to.isNumeric() || to.is(Kind.BOOLEAN))) {
      return null;
    } else if (from.isIntegral() || from.is(Kind.BOOLEAN)) {
      return fromWhole(from, to);
    } else if (from.isFloating()) {
      return perRow((in, out, i) -> setFromDouble(out, i, in[0].doubles[i]));
    }
    return from.is(Kind.DECIMAL) ? fromDecimal(from, to) : null;
  }

  private static Kernel fromWhole(Type from, Type to) {
    return switch (to.kind()) {
      case BOOLEAN -> perRow((in, out, i) -> out.setBoolean(i, in[0].isTrue(i)));
      case FLOAT -> perRow((in, out, i) -> out.doubles[i] = (float) in[0].longs[i]);
      case DOUBLE ->
          (in, out) -> {
            for (int i = 0; i < out.count; i++) {
              out.doubles[i] = (double) in[0].longs[i];
            }
          };
      case DECIMAL -> Decimals.rescaling(0, to);
      default ->
          from.kind().compareTo(to.kind()) < 0
              ? SAME_LONGS
              : perRow((in, out, i) -> out.longs[i] = to.checked(in[0].longs[i]));
    };
  }

  private static void setFromDouble(Slots out, int i, double value) {
    switch (out.type.kind()) {
      case BOOLEAN -> out.setBoolean(i, value != 0);
      case FLOAT, DOUBLE -> out.setFloating(i, value);
      case DECIMAL -> {
        if (Double.isFinite(value)) {
          out.setDecimal(i, BigDecimal.valueOf(value));
        } else {
          out.setNull(i);
        }
      }
      default -> out.longs[i] = out.type.checked(truncated(value, out.type));
    }
  }

  private static long truncated(double value, Type to) {
    if (!(Math.abs(value) <= 0x1p63)) {
      throw new RowFailure(value + " is out of range for " + to);
    }
    return (long) value;
  }

  private static Kernel fromDecimal(Type from, Type to) {
    return switch (to.kind()) {
      case BOOLEAN -> perRow((in, out, i) -> out.setBoolean(i, in[0].isTrue(i)));
      case FLOAT -> perRow((in, out, i) -> out.doubles[i] = in[0].decimal(i).floatValue());
      case DOUBLE -> perRow((in, out, i) -> out.doubles[i] = Decimals.toDouble(in[0], i));
      case DECIMAL -> Decimals.rescaling(from.scale(), to);
      default ->
          perRow(
              (in, out, i) ->
                  out.longs[i] = Decimals.toWhole(in[0].decimal(i), RoundingMode.DOWN, to));
    };
  }

  private static Kernel dated(Type from, Type to, Session session) {
    Zone source = session.zoneOf(from);
    Zone target = session.zoneOf(to);
    if (from.is(Kind.DATE)) {
      return perRow((in, out, i) -> out.longs[i] = target.startOf(in[0].longs[i]));
    }
    return to.is(Kind.DATE)
        ? perRow((in, out, i) -> out.longs[i] = Times.day(source.toLocal(in[0].longs[i])))
        : perRow((in, out, i) -> out.longs[i] = target.toInstant(source.toLocal(in[0].longs[i])));
  }

  private static Kernel timestampToNumber(Type to) {
    if (to.is(Kind.DECIMAL)) {
      return perRow((in, out, i) -> out.setDecimal(i, BigDecimal.valueOf(in[0].longs[i], 6)));
    }
    return to.isIntegral()
        ? perRow(
            (in, out, i) -> out.longs[i] = to.checked(Math.floorDiv(in[0].longs[i], Times.SECOND)))
        : perRow((in, out, i) -> setFromDouble(out, i, in[0].longs[i] / (double) Times.SECOND));
  }

  private static Kernel numberToTimestamp(Type from) {
    if (from.isIntegral()) {
      return perRow((in, out, i) -> out.longs[i] = TimeUnit.SECONDS.toMicros(in[0].longs[i]));
    }
    return from.isFloating()
        ? perRow(
            (in, out, i) -> out.longs[i] = truncated(in[0].doubles[i] * Times.SECOND, out.type))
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
                  Decimals.toWhole(in[0].decimal(i).multiply(size), RoundingMode.HALF_UP, to));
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
      }
      if (!to.is(Kind.STRUCT)) {
        System.arraycopy(in[0].starts, 0, out.starts, 0, out.count);
        System.arraycopy(in[0].ends, 0, out.ends, 0, out.count);
      }
      Nested.raiseFailures(out);
    };
  }
}
