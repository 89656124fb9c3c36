package dev.sluice.test.support;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Makes up {@linkplain Cells cells}: ordinary ones, extreme ones, and many that repeat. */
public final class RandomCells {
  private static final List<Double> FLOATS =
      List.of(
          0.0,
          -0.0,
          Double.NaN,
          Double.longBitsToDouble(-1),
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          Double.MAX_VALUE,
          -Double.MAX_VALUE,
          Double.MIN_VALUE,
          -Double.MIN_VALUE,
          (double) Float.MAX_VALUE,
          (double) Float.MIN_VALUE,
          65504.0,
          0.1,
          0x1p24,
          0x1p53,
          0x1p63,
          -0x1p63,
          0x1p64);
  private static final List<String> LETTERS =
      List.of("a", "a", "a", "b", "b", "B", " ", "\0", "\u007f", "é", "\uffee", "😀");

  private RandomCells() {}

  /** Cells drawn from a few values or from many, with no, all, scattered or clustered NULLs. */
  public static List<Object> column(Field field, int length, Dice dice) {
    int distinct =
        hasNarrowCodes(field) ? dice.pick(1, 3, 20, 100) : dice.pick(1, 3, 8, 20, 100, 600);
    int style = dice.below(4);
    List<Object> pool = new ArrayList<>();
    for (int i = 0; i < Math.min(distinct, length); i++) {
      pool.add(value(field, style == 3 ? dice.below(3) : style, dice));
    }
    BitSet nulls = hasValidity(field) && !dice.oneIn(3) ? dice.rows(length) : new BitSet();
    int stickiness = dice.pick(1, 1, 1, 5, 300);
    List<Object> cells = new ArrayList<>(length);
    Object cell = null;
    for (int row = 0; row < length; row++) {
      cell = row == 0 || dice.oneIn(stickiness) ? dice.pick(pool) : cell;
      cells.add(nulls.get(row) ? null : cell);
    }
    return cells;
  }

  /** One value, which is NULL only for the null type. */
  public static Object value(Field field, Dice dice) {
    return value(field, dice.below(3), dice);
  }

  private static boolean hasNarrowCodes(Field field) {
    return (field.getDictionary() != null
            && field.getDictionary().getIndexType().getBitWidth() == 8)
        || field.getChildren().stream().anyMatch(RandomCells::hasNarrowCodes);
  }

  private static boolean hasValidity(Field field) {
    return field.isNullable() && !(Types.valueType(field) instanceof ArrowType.Union);
  }

  private static Object child(Field field, int style, Dice dice) {
    return hasValidity(field) && dice.oneIn(5) ? null : value(field, style, dice);
  }

  private static List<Object> items(Field list, int count, int style, Dice dice) {
    return Stream.generate(() -> child(list.getChildren().getFirst(), style, dice))
        .limit(count)
        .toList();
  }

  /** Style 0 is small values, 1 any values, and 2 extreme ones. */
  private static Object value(Field field, int style, Dice dice) {
    List<Field> children = field.getChildren();
    return switch (field.getType()) {
      case ArrowType.Null _ -> null;
      case ArrowType.Bool _ -> dice.oneIn(2);
      case ArrowType.RunEndEncoded _ -> value(children.get(1), style, dice);
      case ArrowType.Struct _ -> children.stream().map(each -> child(each, style, dice)).toList();
      case ArrowType.FixedSizeList list -> items(field, list.getListSize(), style, dice);
      case ArrowType.Union _ -> {
        int member = dice.below(children.size());
        yield new Cells.Member(member, child(children.get(member), style, dice));
      }
      case ArrowType.ComplexType _ ->
          items(field, dice.oneIn(40) ? 70 : dice.below(4), style, dice);
      case ArrowType.FloatingPoint floats ->
          Cells.decode(floats, Cells.encode(floats, floating(style, dice)));
      case ArrowType.FixedSizeBinary binary -> bytes(binary.getByteWidth(), dice);
      case ArrowType type when Cells.isBinary(type) -> bytes(textLength(style, dice), dice);
      case ArrowType type when Types.isText(type) -> text(style, dice);
      case ArrowType type -> stored(type, style, dice);
    };
  }

  private static double floating(int style, Dice dice) {
    return switch (style) {
      case 0 -> (dice.below(400) - 200) / 10.0;
      case 1 -> Math.scalb((double) dice.anyLong(), dice.below(140) - 130);
      default -> dice.pick(FLOATS);
    };
  }

  private static int textLength(int style, Dice dice) {
    return switch (style) {
      case 0 -> dice.below(8);
      case 1 -> dice.below(20);
      default -> dice.pick(0, 7, 8, 12, 15, 16, 31, 32, 63, 64, 130) + dice.below(2);
    };
  }

  /** Longer texts share a prefix, so that only their ends tell them apart. */
  private static String text(int style, Dice dice) {
    int length = textLength(style, dice);
    int shared = style == 0 || dice.oneIn(3) ? 0 : Math.max(0, length - 2);
    List<String> letters = dice.oneIn(2) ? LETTERS : LETTERS.subList(0, 5);
    return IntStream.range(0, length)
        .mapToObj(i -> i < shared ? String.valueOf((char) ('a' + i % 7)) : dice.pick(letters))
        .collect(Collectors.joining());
  }

  private static Cells.Bytes bytes(int length, Dice dice) {
    byte[] bytes = new byte[length];
    for (int i = dice.oneIn(2) ? 0 : Math.max(0, length - 2); i < length; i++) {
      bytes[i] = (byte) dice.pick(0, 1, 0x7f, 0x80, 0xff);
    }
    return Cells.Bytes.of(bytes);
  }

  private static BigInteger stored(ArrowType type, int style, Dice dice) {
    BigInteger half = BigInteger.ONE.shiftLeft(8 * Types.width(type) - 1);
    BigInteger day = BigInteger.valueOf(86_400_000);
    return switch (type) {
      case ArrowType.Int integer when !integer.getIsSigned() ->
          within(BigInteger.ZERO, half.shiftLeft(1).subtract(BigInteger.ONE), style, dice);
      case ArrowType.Decimal decimal -> {
        BigInteger most = BigInteger.TEN.pow(decimal.getPrecision()).subtract(BigInteger.ONE);
        yield within(most.negate(), most, style, dice);
      }
      case ArrowType.Date date when date.getUnit() == DateUnit.MILLISECOND ->
          stored(Types.DATE, style, dice).multiply(day);
      case ArrowType.Time time -> {
        BigInteger end =
            BigInteger.TEN.pow(Types.scale(time.getUnit())).multiply(BigInteger.valueOf(86_400));
        yield within(BigInteger.ZERO, end.subtract(BigInteger.ONE), style, dice);
      }
      // Whole hours, and the ticks next to them, around a day on which Europe changes its clocks.
      case ArrowType.Timestamp timestamp when style == 0 ->
          BigInteger.valueOf(1_711_756_800L + 3600L * dice.below(72))
              .multiply(BigInteger.TEN.pow(Types.scale(timestamp.getUnit())))
              .add(BigInteger.valueOf(dice.below(3) - 1L));
      default -> within(half.negate(), half.subtract(BigInteger.ONE), style, dice);
    };
  }

  private static BigInteger within(BigInteger least, BigInteger most, int style, Dice dice) {
    BigInteger value =
        switch (style) {
          case 0 -> BigInteger.valueOf(dice.below(100) - 30L);
          case 1 -> new BigInteger(1, dice.bytes(40)).mod(most.subtract(least)).add(least);
          default -> {
            BigInteger power =
                BigInteger.ONE.shiftLeft(dice.pick(0, 7, 8, 15, 16, 31, 32, 53, 63, 64, 127));
            yield dice.pick(List.of(least, most, power, power.negate()))
                .add(BigInteger.valueOf(dice.below(3) - 1L));
          }
        };
    return value.max(least).min(most);
  }
}
