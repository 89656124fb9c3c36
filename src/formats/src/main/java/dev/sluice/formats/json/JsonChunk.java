package dev.sluice.formats.json;

import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.OversizedChunkException;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.VectorBuffers;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * A block of records, or a part of one. While the schema is a guess, it throws for what the guess
 * did not foresee.
 */
final class JsonChunk implements Chunk {
  /** In one batch. A block has fewer, unless most of its records lack most of the keys. */
  private static final long MAX_VALUES = 2_000_000;

  private final JsonTable table;
  private final TextBlock block;
  private final boolean first;
  private final Queue<VectorBuffers> spareBuffers;
  private final BufferAllocator allocator;

  /** The columns whose types hold in the whole block. Its parts share them. */
  private final Set<Integer> verified;

  private final boolean isPart;
  private final long size;

  /** The block's records that this chunk has. The end is known once they are parsed. */
  private final int from;

  private int to;
  private @Nullable Records records;
  private @Nullable String fault;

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
    this.verified = ConcurrentHashMap.newKeySet();
    this.isPart = false;
    this.size = block.size();
    this.from = 0;
  }

  private JsonChunk(JsonChunk whole, int index, int count) {
    this.spareBuffers = whole.spareBuffers;
    this.table = whole.table;
    this.block = whole.block;
    this.first = whole.first;
    this.allocator = whole.allocator;
    this.verified = whole.verified;
    this.isPart = true;
    this.size = whole.size * (index + 1) / count - whole.size * index / count;
    this.from = whole.from + (int) ((long) whole.rowCount() * index / count);
    this.to = whole.from + (int) (whole.rowCount() * (index + 1L) / count);
    this.records = whole.records;
    this.fault = index == count - 1 ? whole.fault : null;
  }

  @Override
  public Chunk part(int index, int count) {
    return new JsonChunk(this, index, count);
  }

  /** All records of the block. */
  Records records() {
    Records parsed = records;
    if (parsed == null) {
      parsed = new Records(block, table.framing(), first);
      records = parsed;
      to = parsed.count();
      fault = parsed.fault();
    }
    return parsed;
  }

  private int rowCount() {
    records();
    return to - from;
  }

  /** Renumbers this chunk's rows as the block's, in place. */
  int[] inBlock(int[] rows) {
    for (int i = 0; from > 0 && i < rows.length; i++) {
      rows[i] += from;
    }
    return rows;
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
    return size;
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
      int[] all = new int[rowCount()];
      Arrays.setAll(all, row -> row);
      try {
        Batch batch = batch(columns.stream().map(table::column).toList(), all);
        if (!isPart) {
          verified.addAll(columns);
        }
        return batch;
      } catch (DataException e) {
        // The rows before a bad value are still tested, as one of them may fail or end the input.
        to = from + (int) e.rowIndex();
        fault = e.reason();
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

  @Override
  public Batch takeAsJson(Selection rows, List<Integer> columns) {
    requireKnownKeys();
    return batch(
        columns.stream()
            .map(table::column)
            .map(column -> table.isVerbatim(column) ? JsonColumn.raw(column.name()) : column)
            .toList(),
        rows.toIndices());
  }

  private void verify(int column) {
    if (!verified.contains(column) && !table.keepsItsType(column, records())) {
      throw new DataException("column \"" + table.column(column).name() + "\" changes its type");
    }
    verified.add(column);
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
    long values = valueCount(columns, rows.length);
    if (values > MAX_VALUES && rowCount() > 1) {
      throw new OversizedChunkException((int) Math.min(rowCount(), 2 * values / MAX_VALUES));
    }
    int[] picked = inBlock(rows);
    VectorBuffers spare = spareBuffers.poll();
    VectorBuffers buffers = spare != null ? spare : new VectorBuffers(allocator);
    try {
      Converter converter = new Converter(records().bytes(), buffers, allocator);
      return Batch.build(
          rows.length, columns.size(), i -> convert(converter, columns.get(i), picked));
    } finally {
      if (values <= MAX_VALUES) { // Those of one huge record are not worth their memory.
        spareBuffers.add(buffers);
      }
    }
  }

  private long valueCount(List<JsonColumn> columns, int count) {
    long values = 0;
    for (int i = 0; count > 0 && i < columns.size(); i++) {
      values += Converter.valueCount(columns.get(i), records().root(), from, to, count);
    }
    return values;
  }

  private FieldVector convert(Converter converter, JsonColumn column, int[] rows) {
    try {
      return converter.convert(column, records().root(), rows);
    } catch (DataException e) {
      throw new DataException(e.reason(), rows[(int) e.rowIndex()] - from);
    }
  }

  @Override
  public @Nullable DataException fault() {
    int rowCount = rowCount();
    return fault == null ? null : new DataException(fault, rowCount);
  }

  @Override
  public String place(long row) {
    return row < 0 ? table.name() : table.name() + ", line " + records().line(from + (int) row);
  }

  @Override
  public void close() {
    if (!isPart) {
      block.close();
    }
  }
}
