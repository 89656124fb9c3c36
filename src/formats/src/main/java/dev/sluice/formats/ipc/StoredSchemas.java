package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads serialized schemas. Arrow's own conversion would recurse and allocate as damage bids. */
public final class StoredSchemas {
  /** Arrow C++ has the same limit. It also ends a damaged schema that contains itself. */
  private static final int MAX_DEPTH = 64;

  private StoredSchemas() {}

  /** Reads what {@link Schema#serializeAsMessage} wrote. Damage throws an unchecked exception. */
  public static Schema read(byte[] message) {
    ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.getInt() == Messages.CONTINUATION) {
      bytes.getInt();
    }
    var stored = new org.apache.arrow.flatbuf.Schema();
    Message.getRootAsMessage(bytes).header(stored);
    return convert(stored);
  }

  static Schema convert(org.apache.arrow.flatbuf.Schema stored) {
    for (int i = 0; i < stored.fieldsLength(); i++) {
      check(stored.fields(i), stored.fields(i).name(), 0);
    }
    return Schema.convertSchema(stored);
  }

  static DataException unloadable(String column, String what, String fix) {
    return new DataException(
        "column '%s' is %s, which Arrow Java cannot load; %s".formatted(column, what, fix));
  }

  private static void check(Field field, String column, int depth) {
    if (depth > MAX_DEPTH) {
      throw new DataException("a column is nested more than " + MAX_DEPTH + " levels deep");
    }
    if (field.typeType() == Type.Decimal) {
      Decimal decimal = (Decimal) field.type(new Decimal());
      if (decimal.bitWidth() == 32 || decimal.bitWidth() == 64) {
        throw unloadable(column, "a decimal" + decimal.bitWidth(), "cast it to decimal128");
      }
      // Powers of ten are computed from these.

      Damage.unless(
          decimal.precision() > 0
              && decimal.precision() <= 76
              && decimal.scale() == (byte) decimal.scale(),
          "a decimal has a false precision or scale");
    }
    if (field.typeType() == Type.Union) {
      int ids = ((Union) field.type(new Union())).typeIdsLength();
      Damage.unless(ids >= 0 && ids <= Byte.MAX_VALUE + 1, "a union has too many types");
    }
    for (int i = 0; i < field.childrenLength(); i++) {
      check(field.children(i), column, depth + 1);
    }
  }
}
