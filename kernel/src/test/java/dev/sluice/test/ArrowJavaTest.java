package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.VectorReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.complex.impl.UnionWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sluice takes vectors as Arrow Java's own API leaves them, and gives ones that it can use. */
class ArrowJavaTest extends ArrowTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void takesVectorsThatWereNeverAllocated(Field field) {
    Table table = table().with(field, List.of());
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(table.schema(), allocator);
        Filtered result =
            Filter.where("x contains a", "x is null")
                .apply(batch, table.dictionaries(), allocator)) {
      assertHolds(result, table, new BitSet());
    }
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void aResultCanBeWrittenAsIpc(Field field) {
    boolean arrow19 = Field.class.getPackage().getImplementationVersion().startsWith("19.");
    assumeFalse(arrow19 && field.toString().contains("Dense"), "Arrow 19 cannot load it back");
    Dice.trials(
        field + " written",
        4,
        dice -> {
          BitSet rows = dice.rows(100);
          Filter filter = dice.oneIn(2) ? Filter.of().withSharedBuffers() : Filter.of();
          var bytes = new ByteArrayOutputStream();
          try (Table table = Table.random(List.of(field), 100, allocator, dice);
              Filtered result =
                  filter
                      .select(table.batch(), selection(rows, 100))
                      .gather(table.batch(), table.dictionaries(), allocator)) {
            try (var writer = new ArrowStreamWriter(result.rows(), result.dictionaries(), bytes)) {
              writer.writeBatch();
            }
            try (var reader =
                new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator)) {
              assertColumns(Batches.drain(reader), table.cells(rows));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResultHoldsJustTheWrittenBytesBehindViews(boolean sameRoot) {
    byte[] text = "longer than a view can hold".getBytes(UTF_8);
    var encoding = new DictionaryEncoding(1, false, INT32);
    try (BufferAllocator other = new RootAllocator();
        var views = new ViewVarCharVector("views", allocator);
        var codes = new IntVector("codes", new FieldType(true, INT32, encoding), allocator)) {
      views.setSafe(0, text);
      views.setValueCount(1);
      codes.setSafe(0, 0);
      codes.setValueCount(1);
      var dictionaries = new MapDictionaryProvider(new Dictionary(views, encoding));
      try (Filtered result =
          Filter.of()
              .apply(
                  VectorSchemaRoot.of(views, codes), dictionaries, sameRoot ? allocator : other)) {
        for (FieldVector vector :
            List.of(result.rows().getVector(0), result.dictionaries().lookup(1).getVector())) {
          // These are the bytes that an IPC writer sends.
          assertThat(vector.getFieldBuffers().getLast().readableBytes()).isEqualTo(text.length);
        }
      }
    }
  }

  @Test
  void aResultCanBeAppendedTo() {
    Table table = table().with("n", INT32, 1, 2, 3).with("s", TEXT, "a", "b", null);
    try (Filtered result = Filter.where("n > 1").apply(table.batch(), allocator)) {
      ((IntVector) result.rows().getVector(0)).setSafe(3, 9);
      ((VarCharVector) result.rows().getVector(1)).setSafe(3, new byte[] {'z'});
      result.rows().setRowCount(4);
      assertThat(VectorReader.read(result.rows(), null))
          .hasToString("[[2, 3, null, 9], [b, null, null, z]]");
    }
  }

  @Test
  void takesSlices() {
    Table table =
        table()
            .with("n", INT32, cells(100, row -> row % 4 == 0 ? null : row))
            .with("s", TEXT, cells(100, row -> "r" + row));
    try (VectorSchemaRoot slice = table.batch().slice(13, 5);
        Filtered result = Filter.where("n > 13").apply(slice, allocator)) {
      assertThat(VectorReader.read(result.rows(), null))
          .hasToString("[[14, 15, 17], [r14, r15, r17]]");
    }
  }

  @Test
  void takesAUnionWithRowsThatWereNeverSet() {
    try (UnionVector union = UnionVector.empty("x", allocator)) {
      UnionWriter writer = new UnionWriter(union);
      writer.allocate();
      writer.setPosition(0);
      writer.writeInt(7);
      writer.setPosition(2);
      writer.writeFloat8(2.5);
      union.setValueCount(3);
      try (Filtered result =
          Filter.where("x is not null").apply(VectorSchemaRoot.of(union), allocator)) {
        assertThat(result.rows().contentToTSVString()).isEqualToIgnoringWhitespace("x 7 2.5");
      }
    }
  }

  @Test
  void ignoresValuesPastTheEndOfTheBatch() {
    Table table =
        table()
            .with("n", INT32, cells(100, row -> row))
            .with("s", TEXT, cells(100, row -> "r" + row));
    VectorSchemaRoot batch =
        new VectorSchemaRoot(table.schema(), table.batch().getFieldVectors(), 3);
    try (Filtered result = Filter.where("n > 0", "s contains r").apply(batch, allocator)) {
      assertThat(VectorReader.read(result.rows(), null)).hasToString("[[1, 2], [r1, r2]]");
    }
  }
}
