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
      check(stored.fields(i), 0);
    }
    return Schema.convertSchema(stored);
  }

  private static void check(Field field, int depth) {
    if (depth > MAX_DEPTH) {
      throw new DataException("a column is nested more than " + MAX_DEPTH + " levels deep");
    }
    if (field.typeType() == Type.Decimal) { // Powers of ten are computed from these.
      Decimal decimal = (Decimal) field.type(new Decimal());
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
      check(field.children(i), depth + 1);
    }
  }
}
