package dev.sluice.internal.type;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** UUIDs, which Arrow stores as 16 bytes and people write with dashes. */
public final class Uuids {
  static final int WIDTH = 16;

  private static final Pattern SPELLING =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Uuids() {}

  public static boolean isOne(String text) {
    return SPELLING.matcher(text).matches();
  }

  public static byte[] parse(String text) {
    return HexFormat.of().parseHex(text.replace("-", ""));
  }

  /** Whether a field is marked as Arrow's UUID extension type. */
  public static boolean areIn(Field field) {
    return "arrow.uuid"
            .equals(field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME))
        && Domain.of(field.getType()).equals(new Domain.Binary(true));
  }

  static String text(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }
}
