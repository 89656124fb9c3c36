package dev.sluice.test.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.HexFormat;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Cells as plain objects, and their stored bytes. Whatever is stored as an integer is a {@link
 * BigInteger}, a float is a {@link Double}, text a {@link String}, and a list or struct a {@link
 * java.util.List}.
 */
public final class Cells {
  private Cells() {}

  /** A binary cell. */
  public record Bytes(String hex) {
    public static Bytes of(byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    }

    public byte[] array() {
      return HexFormat.of().parseHex(hex);
    }
  }

  /** A cell of a union, in the child at an index. */
  public record Member(int child, Object value) {}

  /** Whether a cell is NULL, as that of a union is when its member is. */
  public static boolean isNull(Object cell) {
    return cell instanceof Member member ? isNull(member.value()) : cell == null;
  }

  static byte[] encode(ArrowType type, Object cell) {
    int width = Types.width(type);
    return switch (cell) {
      case String text -> text.getBytes(UTF_8);
      case Bytes bytes -> bytes.array();
      case Double number ->
          littleEndian(
              BigInteger.valueOf(
                  switch (width) {
                    case 2 -> Float.floatToFloat16(number.floatValue());
                    case 4 -> Float.floatToRawIntBits(number.floatValue());
                    default -> Double.doubleToRawLongBits(number);
                  }),
              width);
      case BigInteger integer -> littleEndian(integer, width);
      default -> littleEndian(BigInteger.valueOf(((Number) cell).longValue()), width);
    };
  }

  static Object decode(ArrowType type, byte[] bytes) {
    if (Types.isText(type)) {
      return new String(bytes, UTF_8);
    }
    if (isBinary(type)) {
      return Bytes.of(bytes);
    }
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      reversed[i] = bytes[bytes.length - 1 - i];
    }
    if (type instanceof ArrowType.Int integer && !integer.getIsSigned()) {
      return new BigInteger(1, reversed);
    }
    BigInteger signed = new BigInteger(reversed);
    if (!(type instanceof ArrowType.FloatingPoint)) {
      return signed;
    }
    return switch (bytes.length) {
      case 2 -> (double) Float.float16ToFloat(signed.shortValue());
      case 4 -> (double) Float.intBitsToFloat(signed.intValue());
      default -> Double.longBitsToDouble(signed.longValue());
    };
  }

  static boolean isBinary(ArrowType type) {
    return type.getTypeID().name().contains("Binary");
  }

  private static byte[] littleEndian(BigInteger value, int width) {
    byte[] bigEndian = value.toByteArray();
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[i] =
          i < bigEndian.length
              ? bigEndian[bigEndian.length - 1 - i]
              : (byte) (value.signum() < 0 ? -1 : 0);
    }
    return bytes;
  }
}
