package dev.sluice.formats.json;

import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.VectorBuffers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * A block of records. While the schema is a guess, it throws for what the guess did not foresee.
 */
final class JsonChunk implements Chunk {
  private final JsonTable table;
  private final TextBlock block;
  private final boolean first;
  private final Queue<VectorBuffers> spareBuffers;
  private final BufferAllocator allocator;
  private final BitSet verified = new BitSet();
  private @Nullable Records records;

  JsonChunk(
      JsonTable table,
      TextBlock block,
      boolean first,
      Queue<VectorBuffers> spareBuffers,
      BufferAllocator allocator) {
    this.spareBuffers = spareBuffers;
    this.table = table;
    this.block = block;
    this.first = first;
    this.allocator = allocator;
  }

  Records records() {
    if (records == null) {
      records = new Records(block, table.framing(), first);
    }
    return records;
  }

  boolean isLast() {
    return block.isLast();
  }

  /** Whether the records as they stand say just what their columns do. */
  boolean isVerbatim() {
    return table.isVerbatim();
  }

  @Override
  public long size() {
    return block.size();
  }

  @Override
  public Batch read(List<Integer> columns) {
    for (String key : table.unknownKeys(records())) {
      // A step may have meant this key, and have been bound to one that only resembles it.
      if (columns.stream()
          .anyMatch(c -> table.column(c).name().strip().equalsIgnoreCase(key.strip()))) {
        throw lateKey(key);
      }
    }
    for (int column : columns) {
      // Converting a value shows that it fits its type, but any value fits text.
      JsonColumn tested = table.column(column);
      if (tested.reading().isText() || !tested.children().isEmpty()) {
        verify(column);
      }
    }
    while (true) {
      int[] all = new int[records().count()];
      Arrays.setAll(all, row -> row);
      try {
        Batch batch = batch(columns.stream().map(table::column).toList(), all);
        columns.forEach(verified::set);
        return batch;
      } catch (DataException e) {
        // The rows before a bad value are still tested, as one of them may fail or end the input.
        records().endAt((int) e.rowIndex(), e.reason());
      }
    }
  }

  @Override
  public Batch take(Selection rows, List<Integer> columns) {
    requireKnownKeys();
    columns.forEach(this::verify);
    return batch(columns.stream().map(table::column).toList(), rows.toIndices());
  }

  @Override
  public Batch takeAsTyped(Selection rows, List<Integer> columns) {
    requireKnownKeys();
    return batch(
        columns.stream().map(c -> JsonColumn.text(table.column(c).name())).toList(),
        rows.toIndices());
  }

  private void verify(int column) {
    if (!verified.get(column) && !table.keepsItsType(column, records())) {
      throw new DataException("column \"" + table.column(column).name() + "\" changes its type");
    }
    verified.set(column);
  }

  private void requireKnownKeys() {
    for (String key : table.unknownKeys(records())) {
      throw lateKey(key);
    }
  }

  private static DataException lateKey(String key) {
    return new DataException("the key \"" + key + "\" is not among the columns");
  }

  private Batch batch(List<JsonColumn> columns, int[] rows) {
    VectorBuffers spare = spareBuffers.poll();
    VectorBuffers buffers = spare != null ? spare : new VectorBuffers(allocator);
    try {
      Converter converter = new Converter(records().bytes(), buffers, allocator);
      return Batch.build(
          rows.length, columns.size(), i -> convert(converter, columns.get(i), rows));
    } finally {
      spareBuffers.add(buffers);
    }
  }

  private FieldVector convert(Converter converter, JsonColumn column, int[] rows) {
    try {
      return converter.convert(column, records().root().members.get(column.name()), rows);
    } catch (DataException e) {
      throw new DataException(e.reason(), rows[(int) e.rowIndex()]);
    }
  }

  @Override
  public @Nullable DataException fault() {
    String reason = records().fault();
    return reason == null ? null : new DataException(reason, records().count());
  }

  @Override
  public String place(long row) {
    return row < 0 ? table.name() : table.name() + ", line " + records().line((int) row);
  }

  @Override
  public void close() {
    block.close();
  }
}
