package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.Selection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.junit.jupiter.api.AfterEach;

/** Builds a small table column by column, and checks that nothing leaks. */
abstract class TableFixture {
  static final ZoneId UTC = ZoneId.of("UTC");

  final BufferAllocator allocator = new RootAllocator();
  final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();
  final List<FieldVector> columns = new ArrayList<>();

  @AfterEach
  void release() {
    columns.forEach(FieldVector::close);
    dictionaries.close();
    allocator.close();
  }

  <V extends FieldVector> V add(V vector) {
    columns.add(vector);
    return vector;
  }

  void ints(String name, Integer... values) {
    IntVector vector = add(new IntVector(name, allocator));
    for (int row = 0; row < values.length; row++) {
      if (values[row] != null) {
        vector.setSafe(row, values[row]);
      }
    }
    vector.setValueCount(values.length);
  }

  VarCharVector newTexts(String name, String... values) {
    VarCharVector vector = new VarCharVector(name, allocator);
    for (int row = 0; row < values.length; row++) {
      if (values[row] != null) {
        vector.setSafe(row, values[row].getBytes(UTF_8));
      }
    }
    vector.setValueCount(values.length);
    return vector;
  }

  VarCharVector texts(String name, String... values) {
    return add(newTexts(name, values));
  }

  VectorSchemaRoot table() {
    return new VectorSchemaRoot(columns);
  }

  Selection select(String sql) {
    return Filter.of(SparkSql.step(sql)).select(table(), dictionaries);
  }

  int[] kept(String sql) {
    return select(sql).toIndices();
  }

  /** One expression's value in each row, as display text. */
  List<String> evaluate(String sql) {
    BoundProjection projection =
        SparkSql.projection(List.of(sql), UTC).bind(table().getSchema(), dictionaries);
    try (VectorSchemaRoot result = projection.evaluate(table(), dictionaries, allocator)) {
      return cells(result.getVector(0));
    }
  }

  static List<String> cells(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(DisplayText.of(vector, null)::get)
        .toList();
  }
}
