package dev.sluice.formats.parquet;

import dev.sluice.BoundFilter;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows of a Parquet row group. */
public final class ParquetChunk implements Chunk {
  private final ParquetFile file;
  private final RowGroupPages group;
  private final Extent extent;
  private final BufferAllocator allocator;

  /** What was decoded for the steps, and need not be decoded again for the output. */
  private final IdentityHashMap<Node.Leaf, Entries> decoded = new IdentityHashMap<>();

  /** The rows from {@code from} of a row group, which follows {@code groupStart} in its file. */
  record Extent(long groupStart, long from, int rowCount, long size) {
    long to() {
      return from + rowCount;
    }

    Extent part(int index, int count) {
      long start = (long) rowCount * index / count;
      long end = rowCount * (index + 1L) / count;
      long share = size * (index + 1) / count - size * index / count;
      return new Extent(groupStart, from + start, (int) (end - start), share);
    }
  }

  ParquetChunk(ParquetFile file, RowGroupPages group, Extent extent, BufferAllocator allocator) {
    this.file = file;
    this.group = group;
    this.extent = extent;
    this.allocator = allocator;
  }

  /** How many rows of the file come before this chunk. */
  public long firstRow() {
    return extent.groupStart + extent.from;
  }

  /** How many rows it has. */
  public int rowCount() {
    return extent.rowCount;
  }

  @Override
  public long size() {
    return extent.size;
  }

  @Override
  public @Nullable Waterfall settle(BoundFilter filter) {
    return new Pruner(file, group.metadata(), allocator).settle(filter, extent.from, rowCount());
  }

  @Override
  public Batch read(List<Integer> columns) throws IOException {
    Allowance allowance = group.allowance(rowCount());
    Assembler batch =
        new Assembler(
            rowCount(),
            leaf -> decoded.computeIfAbsent(leaf, _ -> decode(leaf, null, allowance)),
            allocator);
    return build(
        batch, rowCount(), columns, i -> batch.addForTesting(file.column(i), file.field(i), i));
  }

  @Override
  public Batch take(Selection rows, List<Integer> columns) throws IOException {
    int[] indices = rows.count() == rowCount() ? null : rows.toIndices();
    Allowance allowance = group.allowance(rowCount());
    Assembler batch =
        new Assembler(rows.count(), leaf -> some(leaf, indices, allowance), allocator);
    return build(batch, rows.count(), columns, i -> batch.add(file.column(i), file.field(i)));
  }

  @Override
  public ParquetChunk part(int index, int count) {
    return new ParquetChunk(file, group, extent.part(index, count), allocator);
  }

  private Entries decode(Node.Leaf leaf, int @Nullable [] rows, Allowance allowance) {
    return group.column(leaf.column()).read(extent.from, extent.to(), rows, allowance);
  }

  private Entries some(Node.Leaf leaf, int @Nullable [] rows, Allowance allowance) {
    Entries known = decoded.get(leaf);
    if (known == null) {
      return decode(leaf, rows, allowance);
    }
    return rows == null ? known : known.takeRows(rows);
  }

  private Batch build(Assembler batch, int rows, List<Integer> columns, IntConsumer add)
      throws IOException {
    if (rows > 0) {
      group.prefetch(columns.stream().map(file::column).flatMap(Node::leaves));
    }
    for (int column : columns) {
      try {
        add.accept(column);
      } catch (RuntimeException e) {
        batch.abandon();
        decoded.clear();
        throw ParquetFile.explain("column '" + file.field(column).getName() + "': ", e);
      }
    }
    return batch.build(file.schema().getCustomMetadata());
  }

  @Override
  public String place(long row) {
    return row < 0 ? file.name() : file.name() + ", row " + (firstRow() + row + 1);
  }

  @Override
  public void close() {
    decoded.clear();
    group.finished(extent.from, extent.to());
  }
}
