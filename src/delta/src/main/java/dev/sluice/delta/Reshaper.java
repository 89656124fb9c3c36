package dev.sluice.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.InvalidStepException;
import dev.sluice.formats.parquet.ParquetSource;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Vectors;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Gives vectors the fields of a Delta table: it renames, widens, and fills what is missing with
 * NULL. Buffers that fit are shared. Each result is the caller's to close.
 */
public final class Reshaper {
  private static final long NANOS_PER_MICRO = 1000;

  private final BufferAllocator allocator;
  private final ZoneId zone;

  /** Allocates from the allocator what cannot be shared. */
  public Reshaper(BufferAllocator allocator) {
    this(allocator, ZoneOffset.UTC);
  }

  /** Takes a time that names no zone to be in the given one. */
  Reshaper(BufferAllocator allocator, ZoneId zone) {
    this.allocator = allocator;
    this.zone = zone;
  }

  /**
   * A vector's values under a field that {@link DeltaTypes#stored} gave for it.
   *
   * @throws DataException for a value that would change
   */
  public FieldVector convert(FieldVector source, DictionaryProvider dictionaries, Field field) {
    return convert(source, dictionaries, field, field);
  }

  /** As the public method, where {@code stored} has the names and ids to look for in the source. */
  FieldVector convert(
      FieldVector source, DictionaryProvider dictionaries, Field field, Field stored) {
    return build(field, target -> load(target, stored, source, dictionaries));
  }

  /** One value in every row: NULL, or a text as Spark casts it. */
  public FieldVector constant(Field field, @Nullable String text, int rowCount) {
    if (text == null) {
      return build(field, target -> fillNulls(target, rowCount));
    }
    try (VarCharVector spelled = new VarCharVector(field.getName(), allocator)) {
      spelled.setSafe(0, text.getBytes(UTF_8));
      spelled.setValueCount(1);
      try (FieldVector value =
          convert(spelled, new DictionaryProvider.MapDictionaryProvider(), field)) {
        return repeat(value, rowCount);
      }
    }
  }

  /** The first value of a vector in every row. */
  public FieldVector repeat(FieldVector value, int rowCount) {
    return build(
        value.getField(),
        target -> {
          target.setInitialCapacity(rowCount);
          target.allocateNew();
          for (int row = 0; row < rowCount; row++) {
            target.copyFromSafe(0, row, value);
          }
          target.setValueCount(rowCount);
        });
  }

  /** The index of the field with the wanted id if there are ids, or else its name; -1 if none. */
  static int find(Field wanted, List<Field> fields) {
    String id = wanted.getMetadata().get(ParquetSource.FIELD_ID);
    int similar = -1;
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      String ownId = field.getMetadata().get(ParquetSource.FIELD_ID);
      boolean byId = id != null && ownId != null;
      if (byId ? Objects.equals(id, ownId) : wanted.getName().equals(field.getName())) {
        return i;
      }
      similar = !byId && wanted.getName().equalsIgnoreCase(field.getName()) ? i : similar;
    }
    return similar;
  }

  /** The index of the field with a name, or -1. */
  static int find(String name, List<Field> fields) {
    return find(Field.nullable(name, ArrowType.Null.INSTANCE), fields);
  }

  private FieldVector build(Field field, Consumer<FieldVector> fill) {
    FieldVector target = Vectors.create(field, allocator);
    try {
      fill.accept(target);
      return target;
    } catch (RuntimeException | Error e) {
      target.close();
      throw e;
    }
  }

  private void load(
      FieldVector target, Field stored, FieldVector given, DictionaryProvider dictionaries) {
    FieldVector source = Vectors.storage(given);
    Field own = source.getField();
    if (own.getDictionary() != null) {
      var dictionary = new Dictionary(Fields.dictionary(own, dictionaries), own.getDictionary());
      try (var plain = (FieldVector) DictionaryEncoder.decode(source, dictionary, allocator)) {
        load(target, stored, plain, dictionaries);
      }
    } else if (own.getType() instanceof ArrowType.Null || source.getValueCount() == 0) {
      fillNulls(target, source.getValueCount());
    } else if (isSameLayout(own.getType(), stored.getType())) {
      var node = new ArrowFieldNode(source.getValueCount(), source.getNullCount());
      target.loadFieldBuffers(node, source.getFieldBuffers());
      loadChildren(target, stored, source, dictionaries);
    } else {
      try (FieldVector cast = cast(source, stored, target.getName())) {
        load(target, stored, cast, dictionaries);
      }
    }
  }

  private void loadChildren(
      FieldVector target, Field stored, FieldVector source, DictionaryProvider dictionaries) {
    // Only a map's entries are a struct that is not nullable. Its key and value go by position.
    boolean byName = stored.getType() instanceof ArrowType.Struct && stored.isNullable();
    for (int i = 0; i < stored.getChildren().size(); i++) {
      Field child = stored.getChildren().get(i);
      FieldVector into = target.getChildrenFromFields().get(i);
      int own = byName ? find(child, source.getField().getChildren()) : i;
      if (own < 0) {
        fillNulls(into, source.getValueCount());
      } else {
        load(into, child, source.getChildrenFromFields().get(own), dictionaries);
      }
    }
  }

  private static void fillNulls(FieldVector target, int rowCount) {
    target.setInitialCapacity(rowCount);
    target.allocateNew();
    target.setValueCount(rowCount);
  }

  private static boolean isSameLayout(ArrowType own, ArrowType wanted) {
    return switch (own) {
      // An INT96 may have no zone in the file, and the table's schema gives it one.
      case ArrowType.Timestamp time ->
          wanted instanceof ArrowType.Timestamp other && time.getUnit() == other.getUnit();
      case ArrowType.Map _ -> wanted instanceof ArrowType.Map;
      default -> own.equals(wanted);
    };
  }

  private FieldVector cast(FieldVector source, Field wanted, String column) {
    requireWholeMicroseconds(source, column);
    FieldVector cast;
    try {
      cast = SparkSql.tryCast(source, wanted, zone, allocator);
    } catch (InvalidStepException e) {
      throw new DataException("column '" + column + "': " + e.reason(), -1, e);
    }
    if (source.getField().getChildren().isEmpty() && cast.getNullCount() != source.getNullCount()) {
      cast.close();
      throw new DataException(
          "column '" + column + "' holds a value that is no " + SparkSql.typeName(wanted));
    }
    return cast;
  }

  private static void requireWholeMicroseconds(FieldVector vector, String column) {
    if (vector instanceof TimeStampVector times
        && ((ArrowType.Timestamp) times.getField().getType()).getUnit() == TimeUnit.NANOSECOND) {
      for (int row = 0; row < times.getValueCount(); row++) {
        if (!times.isNull(row) && times.get(row) % NANOS_PER_MICRO != 0) {
          throw new DataException(
              "column '" + column + "' has nanoseconds, and Delta keeps only microseconds");
        }
      }
    }
    vector.getChildrenFromFields().forEach(child -> requireWholeMicroseconds(child, column));
  }
}
