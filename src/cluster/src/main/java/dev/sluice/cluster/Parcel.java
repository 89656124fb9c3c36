package dev.sluice.cluster;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A value as bytes, on its way between the driver and an executor. Beyond what Java serialises, it
 * takes any record, Arrow's schemas and charsets, so a plan's types need not know that they travel.
 */
final class Parcel<T> implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final byte[] bytes;

  Parcel(T value) {
    var buffer = new ByteArrayOutputStream();
    try (var packer = new Packer(buffer)) {
      packer.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bytes = buffer.toByteArray();
  }

  @SuppressWarnings("unchecked") // The constructor was given a T.
  T open() {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the driver and its executors run different Sluices", e);
    }
  }

  private static final class Packer extends ObjectOutputStream {
    Packer(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) {
      return switch (value) {
        case Serializable _ -> value;
        case Schema schema -> new PackedSchema(schema.toJson());
        case Field field -> new PackedField(new Schema(List.of(field)));
        case Charset charset -> new PackedCharset(charset.name());
        case Record record -> PackedRecord.of(record);
        default -> value;
      };
    }
  }

  private record PackedSchema(String json) implements Serializable {
    @Serial
    Object readResolve() {
      try {
        return Schema.fromJSON(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private record PackedField(Schema alone) implements Serializable {
    @Serial
    Object readResolve() {
      return alone.getFields().getFirst();
    }
  }

  private record PackedCharset(String name) implements Serializable {
    @Serial
    Object readResolve() {
      return Charset.forName(name);
    }
  }

  private record PackedRecord(Class<?> type, List<@Nullable Object> values)
      implements Serializable {
    static PackedRecord of(Record record) {
      List<@Nullable Object> values = new ArrayList<>();
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        try {
          values.add(accessor.invoke(record));
        } catch (ReflectiveOperationException e) {
          throw new IllegalArgumentException(e);
        }
      }
      return new PackedRecord(record.getClass(), values);
    }

    @Serial
    Object readResolve() {
      Class<?>[] parameters =
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      try {
        Constructor<?> canonical = type.getDeclaredConstructor(parameters);
        canonical.setAccessible(true);
        return canonical.newInstance(values.toArray());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
