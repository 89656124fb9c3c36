package dev.sluice.formats;

import dev.sluice.DataException;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** The reference of a key step, as an open source. */
record KeyFile(String name, Source source) {

  KeySet read(
      List<String> columns, boolean allowDuplicates, Workforce workforce, BufferAllocator allocator)
      throws IOException {
    if (source.mayGainColumns() || indices(columns).stream().anyMatch(source::isTypeGuessed)) {
      source.infer(workforce);
    }
    List<Integer> indices = indices(columns);
    KeySet.Builder keys = allowDuplicates ? KeySet.builder().allowDuplicates() : KeySet.builder();
    keys.threads(workforce.threads());
    // A table without rows still tells the keys' types.
    Schema schema = new Schema(indices.stream().map(source.schema().getFields()::get).toList());
    try (VectorSchemaRoot none = Vectors.create(schema, 0, allocator)) {
      keys.add(none.getFieldVectors(), source.dictionaries());
    }
    workforce.forEachBatch(
        source, indices, batch -> keys.add(batch.rows().getFieldVectors(), batch.dictionaries()));
    try {
      return keys.build();
    } catch (DataException e) {
      throw new DataException(name + ": " + e.getMessage(), -1, e);
    }
  }

  private List<Integer> indices(List<String> columns) {
    ColumnNames names = new ColumnNames(source.schema());
    try {
      return columns.stream().map(column -> names.indexOf(column, -1)).toList();
    } catch (InvalidStepException e) {
      List<String> lines = new ArrayList<>(List.of(name + ": " + e.reason()));
      lines.addAll(source.notes(List.of()));
      throw new InvalidOptionException(String.join("; ", lines));
    }
  }
}
