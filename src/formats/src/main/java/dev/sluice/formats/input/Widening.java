package dev.sluice.formats.input;

import dev.sluice.DataException;
import dev.sluice.internal.Spelling;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds a column of two files, and converts to it without changing a value. */
public final class Widening {
  private static final int DECIMAL_DIGITS = 38;
  private static final ArrowType DOUBLE =
      new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);

  private Widening() {}

  /** The field for both, named as the first. It is text where no type holds the two. */
  public static Field merge(Field first, Field second) {
    if (first.equals(second)) {
      return first;
    }
    ArrowType type = wider(first.getType(), second.getType());
    boolean nullable = first.isNullable() || second.isNullable();
    FieldType merged =
        new FieldType(
            nullable, type != null ? type : ArrowType.Utf8.INSTANCE, null, first.getMetadata());
    return new Field(first.getName(), merged, type == null ? List.of() : children(first, second));
  }

  private static List<Field> children(Field first, Field second) {
    if (first.getChildren().isEmpty() || second.getChildren().isEmpty()) {
      return first.getChildren().isEmpty() ? second.getChildren() : first.getChildren();
    }
    if (first.getType() instanceof ArrowType.Struct && !names(first).equals(names(second))) {
      Map<String, Field> byName = new LinkedHashMap<>();
      for (Field parent : List.of(first, second)) {
        parent
            .getChildren()
            .forEach(child -> byName.merge(child.getName(), nullable(child), Widening::merge));
      }
      return List.copyOf(byName.values());
    }
    List<Field> children = new ArrayList<>(first.getChildren());
    for (int i = 0; i < Math.min(children.size(), second.getChildren().size()); i++) {
      children.set(i, merge(children.get(i), second.getChildren().get(i)));
    }
    return children;
  }

  private static List<String> names(Field parent) {
    return parent.getChildren().stream().map(Field::getName).toList();
  }

  static Field nullable(Field field) {
    return new Field(
        field.getName(),
        new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata()),
        field.getChildren());
  }

  private static @Nullable ArrowType wider(ArrowType first, ArrowType second) {
    if (first.equals(second) || second instanceof ArrowType.Null) {
      return first;
    }
    if (first instanceof ArrowType.Null) {
      return second;
    }
    if (isText(first) && isText(second)) {
      return ArrowType.Utf8.INSTANCE;
    }
    if (first instanceof ArrowType.Timestamp a && second instanceof ArrowType.Timestamp b) {
      boolean comparable = Objects.equals(a.getTimezone(), b.getTimezone());
      return comparable ? (a.getUnit().compareTo(b.getUnit()) > 0 ? a : b) : null;
    }
    if (first instanceof ArrowType.FloatingPoint || second instanceof ArrowType.FloatingPoint) {
      return fitsDouble(first) && fitsDouble(second) ? DOUBLE : null;
    }
    if (first instanceof ArrowType.Int a
        && second instanceof ArrowType.Int b
        && Math.max(signedBits(a), signedBits(b)) <= Long.SIZE) {
      return new ArrowType.Int(Math.max(signedBits(a), signedBits(b)), true);
    }
    ArrowType.Decimal a = asDecimal(first);
    ArrowType.Decimal b = asDecimal(second);
    if (a == null || b == null) {
      return null;
    }
    int scale = Math.max(a.getScale(), b.getScale());
    int whole = Math.max(a.getPrecision() - a.getScale(), b.getPrecision() - b.getScale());
    return new ArrowType.Decimal(Math.min(DECIMAL_DIGITS, whole + scale), scale, 128);
  }

  private static boolean isText(ArrowType type) {
    return type instanceof ArrowType.Utf8
        || type instanceof ArrowType.LargeUtf8
        || type instanceof ArrowType.Utf8View;
  }

  private static boolean fitsDouble(ArrowType type) {
    return type instanceof ArrowType.FloatingPoint || type instanceof ArrowType.Int;
  }

  private static int signedBits(ArrowType.Int type) {
    return type.getIsSigned() ? type.getBitWidth() : 2 * type.getBitWidth();
  }

  private static ArrowType.@Nullable Decimal asDecimal(ArrowType type) {
    return switch (type) {
      case ArrowType.Decimal decimal when decimal.getBitWidth() == 128 -> decimal;
      case ArrowType.Int integer ->
          new ArrowType.Decimal(
              BigInteger.TWO.pow(integer.getBitWidth()).toString().length(), 0, 128);
      default -> null;
    };
  }

  /** Whether vectors of one field can stand for the other as they are. */
  public static boolean isSame(Field own, Field wanted) {
    boolean same =
        own.getType().equals(wanted.getType())
            && own.getChildren().size() == wanted.getChildren().size()
            && (!(own.getType() instanceof ArrowType.Struct) || names(own).equals(names(wanted)));
    for (int i = 0; same && i < own.getChildren().size(); i++) {
      same = isSame(own.getChildren().get(i), wanted.getChildren().get(i));
    }
    return same;
  }

  /** Whether {@link #convert} leads from one field to the other. */
  static boolean converts(Field own, Field wanted) {
    return own.getChildren().isEmpty()
        && wanted.getChildren().isEmpty()
        && wanted.getType().equals(wider(own.getType(), wanted.getType()));
  }

  /**
   * Copies the values to an allocated vector of a wider type, or throws for one that would change.
   */
  static void convert(FieldVector from, FieldVector to) {
    for (int row = 0; row < from.getValueCount(); row++) {
      try {
        if (!from.isNull(row)) {
          convert(from, to, row);
        }
      } catch (ArithmeticException e) {
        throw new DataException(
            "column "
                + Spelling.quote(to.getName())
                + " holds "
                + from.getObject(row)
                + ", which does not fit "
                + to.getField().getType()
                + ", the type that the other files need",
            row,
            e);
      }
    }
  }

  private static void convert(FieldVector from, FieldVector to, int row) {
    switch (to) {
      case BaseIntVector integers ->
          integers.setWithPossibleTruncate(row, exact(from, row).longValue());
      case Float8Vector doubles when from instanceof FloatingPointVector floats ->
          doubles.setSafe(row, floats.getValueAsDouble(row));
      case Float8Vector doubles -> {
        BigDecimal exact = exact(from, row);
        check(new BigDecimal(exact.doubleValue()).compareTo(exact) == 0);
        doubles.setSafe(row, exact.doubleValue());
      }
      case DecimalVector decimals -> {
        BigDecimal scaled = exact(from, row).setScale(decimals.getScale());
        check(scaled.precision() <= decimals.getPrecision());
        decimals.setSafe(row, scaled);
      }
      case TimeStampVector times -> {
        long factor = Math.powExact(1000L, unit(to) - unit(from));
        times.setSafe(row, Math.multiplyExact(((TimeStampVector) from).get(row), factor));
      }
      default ->
          ((VariableWidthFieldVector) to).setSafe(row, ((VariableWidthFieldVector) from).get(row));
    }
  }

  private static void check(boolean fits) {
    if (!fits) {
      throw new ArithmeticException();
    }
  }

  private static int unit(FieldVector timestamps) {
    return ((ArrowType.Timestamp) timestamps.getField().getType()).getUnit().getFlatbufID();
  }

  private static BigDecimal exact(FieldVector numbers, int row) {
    return switch (numbers) {
      case UInt8Vector unsigned -> new BigDecimal(unsigned.getObjectNoOverflow(row));
      case BaseIntVector integers -> BigDecimal.valueOf(integers.getValueAsLong(row));
      default -> ((DecimalVector) numbers).getObjectNotNull(row);
    };
  }
}
