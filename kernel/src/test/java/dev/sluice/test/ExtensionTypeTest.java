package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.VectorReader;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.extension.OpaqueType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/** An extension column is tested as its storage type, and keeps its own type. */
class ExtensionTypeTest extends ArrowTest {
  @Test
  void filtersAndGathers() {
    Field field = field("x", new OpaqueType(INT32, "celsius", "weather"));
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(new Schema(List.of(field)), allocator)) {
      IntVector storage =
          (IntVector) ((ExtensionTypeVector<?>) batch.getVector(0)).getUnderlyingVector();
      storage.setSafe(0, 30);
      storage.setSafe(1, 10);
      storage.setSafe(3, 26);
      batch.setRowCount(4);
      try (Filtered result = Filter.where("x > 25").apply(batch, allocator)) {
        assertThat(result.rows().getVector(0).getField()).isEqualTo(field);
        assertThat(VectorReader.read(result.rows().getVector(0), null)).hasToString("[30, 26]");
        assertThat(result.waterfall().filters().getFirst().nullCount()).isEqualTo(1);
      }
    }
  }

  @Test
  void uuidsAreReadAndShownWithDashes() {
    String uuid = "550e8400-e29b-41d4-a716-446655440000";
    var type =
        new FieldType(
            true,
            new ArrowType.FixedSizeBinary(16),
            null,
            Map.of("ARROW:extension:name", "arrow.uuid"));
    try (var ids = (FixedSizeBinaryVector) new Field("id", type, null).createVector(allocator)) {
      ids.setSafe(0, new byte[16]);
      ids.setSafe(1, HexFormat.of().parseHex("550e8400e29b41d4a716446655440000"));
      ids.setValueCount(2);
      VectorSchemaRoot batch = VectorSchemaRoot.of(ids);
      assertThat(Filter.where("id = " + uuid).select(batch).toIndices()).containsExactly(1);
      assertThat(DisplayText.of(ids, null).get(1)).isEqualTo(uuid);
    }
  }
}
