package dev.sluice.internal;

import dev.sluice.DataException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.AbstractStructVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Makes and picks Arrow vectors. */
public final class Vectors {
  private Vectors() {}

  /** An empty vector for a field. Unlike Arrow's own, a struct keeps children that share a name. */
  public static FieldVector create(Field field, BufferAllocator allocator) {
    FieldVector vector = field.getFieldType().createNewSingleVector(field, allocator, null);
    vector.initializeChildrenFromFields(field.getChildren());
    restoreNamesakes(storage(vector), field);
    return vector;
  }

  /**
   * Arrow makes a whole tree at once, so a struct's policy is set afterwards. A union's is fixed.
   */
  private static void restoreNamesakes(FieldVector vector, Field field) {
    List<Field> fields = field.getChildren();
    if (fields.isEmpty()) {
      return;
    }
    if ((vector instanceof UnionVector || vector instanceof DenseUnionVector)
        && fields.stream().map(Field::getName).distinct().count() < fields.size()) {
      throw new DataException(
          "Arrow Java cannot hold union "
              + Fields.name(field)
              + ", as two of its members have the same name");
    }
    if (vector instanceof StructVector struct && struct.size() < fields.size()) {
      struct.close(); // It has no buffers yet, and this forgets its children.
      struct.setConflictPolicy(AbstractStructVector.ConflictPolicy.CONFLICT_APPEND);
      struct.initializeChildrenFromFields(fields);
    }
    List<FieldVector> children = vector.getChildrenFromFields();
    if (children.size() == fields.size()) {
      for (int i = 0; i < fields.size(); i++) {
        restoreNamesakes(storage(children.get(i)), fields.get(i));
      }
    }
  }

  /** A batch whose vectors have no buffers yet, to be loaded with {@code rowCount} rows. */
  public static VectorSchemaRoot create(Schema schema, int rowCount, BufferAllocator allocator) {
    List<FieldVector> vectors = new ArrayList<>(schema.getFields().size());
    for (Field field : schema.getFields()) {
      vectors.add(create(field, allocator));
    }
    return new VectorSchemaRoot(schema, vectors, rowCount);
  }

  /** The vectors of the named columns. */
  public static List<FieldVector> named(VectorSchemaRoot batch, List<String> columns) {
    return project(batch, columns).getFieldVectors();
  }

  /** A batch that borrows the named columns of another, and so must not be closed. */
  public static VectorSchemaRoot project(VectorSchemaRoot batch, List<String> columns) {
    ColumnNames names = new ColumnNames(batch.getSchema());
    List<Integer> indices = columns.stream().map(name -> names.indexOf(name, -1)).toList();
    Schema schema =
        new Schema(
            indices.stream().map(names::field).toList(), batch.getSchema().getCustomMetadata());
    return new VectorSchemaRoot(
        schema, indices.stream().map(batch.getFieldVectors()::get).toList(), batch.getRowCount());
  }

  /** The vector that holds the buffers: that of its storage type, for an extension vector. */
  public static FieldVector storage(FieldVector vector) {
    return vector instanceof ExtensionTypeVector<?> extension
        ? storage(extension.getUnderlyingVector())
        : vector;
  }
}
