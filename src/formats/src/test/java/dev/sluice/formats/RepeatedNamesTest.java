package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.Vectors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/** Arrow allows a struct to repeat a name, but its Java vectors keep only the last such child. */
class RepeatedNamesTest extends FileTestBase {
  private int next;

  private static Field number(String name) {
    return Field.nullable(name, new ArrowType.Int(32, true));
  }

  private static Field nested(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  /** Numbers the leaves of a row in order, with one item to a list. */
  private void fill(FieldVector vector, int row) {
    switch (vector) {
      case StructVector struct -> struct.setIndexDefined(row);
      case ListVector list -> {
        list.startNewValue(row);
        list.endValue(row, 1);
      }
      default -> ((IntVector) vector).setSafe(row, next++);
    }
    vector.getChildrenFromFields().forEach(child -> fill(child, row));
  }

  @Test
  void structsKeepEveryChildAtAnyDepth() throws IOException {
    Field inner = nested("p", ArrowType.Struct.INSTANCE, number("a"), number("b"), number("a"));
    Schema schema =
        new Schema(
            List.of(
                number("id"),
                nested("pairs", ArrowType.Struct.INSTANCE, inner, inner),
                nested("items", ArrowType.List.INSTANCE, inner)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot batch = Vectors.create(schema, 0, allocator);
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
      batch.allocateNew();
      batch.getFieldVectors().forEach(column -> fill(column, 0));
      batch.getFieldVectors().forEach(column -> fill(column, 1));
      batch.setRowCount(2);
      writer.writeBatch();
    }
    assertThat(filter(write("in.arrows", bytes.toByteArray()), "id > 0").text().replace("\"", ""))
        .isEqualTo(
            "id,pairs,items\n10,{p:{a:11,b:12,a:13},p:{a:14,b:15,a:16}},[{a:17,b:18,a:19}]\n");
  }
}
