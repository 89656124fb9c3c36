package dev.sluice.sql.types;

import dev.sluice.internal.expression.IntervalUnit;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Spark's ANSI rules for the casts that it adds unasked. */
public final class Coercion {
  private Coercion() {}

  /** The type that both are cast to when they meet, or null if there is none. */
  public static @Nullable Type wider(Type a, Type b) {
    if (a.is(Kind.STRING) != b.is(Kind.STRING) && a.isAtomic() && b.isAtomic()) {
      Type other = a.is(Kind.STRING) ? b : a;
      return other.isInterval()
          ? null
          : other.isIntegral() ? Type.BIGINT : other.isNumeric() ? Type.DOUBLE : other;
    }
    if (a.isNumeric() && b.isNumeric() && (a.is(Kind.DECIMAL) || b.is(Kind.DECIMAL))) {
      return a.isFloating() || b.isFloating()
          ? Type.DOUBLE
          : Decimals.wider(a.asDecimal(), b.asDecimal());
    }
    return common(a, b, Coercion::wider);
  }

  /** As {@link #wider}, but never reading text or losing digits. */
  public static @Nullable Type tightest(Type a, Type b) {
    if (a.is(Kind.DECIMAL) != b.is(Kind.DECIMAL) && a.isNumeric() && b.isNumeric()) {
      Type decimal = a.is(Kind.DECIMAL) ? a : b;
      Type other = a.is(Kind.DECIMAL) ? b : a;
      return other.isIntegral() && decimal.wholeDigits() >= other.asDecimal().precision()
          ? decimal
          : null;
    }
    return common(a, b, Coercion::tightest);
  }

  private static @Nullable Type common(
      Type a, Type b, BiFunction<Type, Type, @Nullable Type> parts) {
    if (a.equals(b) || b.is(Kind.VOID)) {
      return a;
    } else if (a.is(Kind.VOID)) {
      return b;
    } else if (a.is(Kind.DECIMAL)) {
      return null;
    } else if ((a.isNumeric() && b.isNumeric()) || (a.isDated() && b.isDated())) {
      Type later = a.kind().compareTo(b.kind()) > 0 ? a : b;
      return later.is(Kind.FLOAT) ? Type.DOUBLE : later;
    } else if (a.kind() != b.kind() || a.children().size() != b.children().size()) {
      return null;
    } else if (a.isInterval()) {
      return Type.interval(
          IntervalUnit.ofRank(Math.min(a.precision(), b.precision())),
          IntervalUnit.ofRank(Math.max(a.scale(), b.scale())));
    }
    List<Type> children = new ArrayList<>();
    for (int i = 0; i < a.children().size(); i++) {
      Type child = parts.apply(a.children().get(i), b.children().get(i));
      if (child == null
          || (a.is(Kind.STRUCT) && !a.names().get(i).equalsIgnoreCase(b.names().get(i)))) {
        return null;
      }
      children.add(child);
    }
    return a.withChildren(children);
  }

  /** Whether a cast reads text as something else, in a part too. */
  public static boolean readsText(Type from, Type to) {
    boolean reads = from.is(Kind.STRING) && !to.is(Kind.STRING);
    for (int i = 0; i < from.children().size(); i++) {
      reads |= readsText(from.children().get(i), to.children().get(i));
    }
    return reads;
  }

  /** Whether a function that takes one type accepts a value of another. */
  public static boolean accepts(Type parameter, Type argument) {
    return argument.equals(parameter)
        || argument.is(Kind.VOID)
        || (argument.is(Kind.STRING) && parameter.isAtomic())
        || (argument.isAtomic() && parameter.is(Kind.STRING))
        || (argument.isNumeric() && parameter.isNumeric())
        || (argument.isDated() && parameter.isDated());
  }
}
