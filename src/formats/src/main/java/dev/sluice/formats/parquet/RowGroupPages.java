package dev.sluice.formats.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;

/** A row group, shared by its chunks. A column is opened when the first of them needs it. */
final class RowGroupPages {
  private static final int GROUPS_AHEAD = 4;
  private static final long PREFETCH_BYTES = 24 << 20;

  private final Mapping file;
  private final RowGroup metadata;
  private final List<RowGroup> following;
  private final ConcurrentMap<Integer, ColumnEntries> columns = new ConcurrentHashMap<>();
  private final UnfinishedRows unfinished;
  private final ReadSizes sizes;

  RowGroupPages(Mapping file, RowGroup metadata, List<RowGroup> following, ReadSizes sizes) {
    this.file = file;
    this.following = following;
    this.metadata = metadata;
    this.unfinished = new UnfinishedRows(metadata.numRows());
    this.sizes = sizes;
  }

  RowGroup metadata() {
    return metadata;
  }

  /** About how many bytes all columns take once they are decoded. */
  long decodedSize() throws IOException {
    if (!file.isLocal()) {
      prefetchHeaders(metadata);
      following.stream().limit(GROUPS_AHEAD).forEach(this::prefetchHeaders);
    }
    double bytes = 0;
    for (ColumnChunk column : metadata.columns()) {
      ColumnMetaData values = column.metaData();
      int width = values.numValues() > metadata.numRows() ? Entries.LIST_ENTRY_BYTES : Long.BYTES;
      bytes +=
          values.totalUncompressedSize() + values.numValues() * (width + meanEntrySize(column));
    }
    return (long) bytes;
  }

  private void prefetchHeaders(RowGroup group) {
    for (ColumnChunk column : group.columns()) {
      if (column.metaData().type() == PhysicalType.BYTE_ARRAY) {
        file.prefetch(column.chunkStartOffset(), ColumnPages.HEADER_BYTES);
      }
    }
  }

  /**
   * Asks a remote file for these columns at once, and not each when its turn comes. The next row
   * groups will probably be asked for the same.
   */
  void prefetch(Stream<Node.Leaf> leaves) {
    if (file.isLocal()) {
      return;
    }
    int[] wanted =
        leaves
            .mapToInt(leaf -> leaf.column().columnIndex())
            .filter(index -> !columns.containsKey(index))
            .toArray();
    long budget = PREFETCH_BYTES;
    for (int ahead = 0; ahead <= Math.min(following.size(), GROUPS_AHEAD); ahead++) {
      RowGroup group = ahead == 0 ? metadata : following.get(ahead - 1);
      for (int i = 0; i < wanted.length && budget > 0; i++) {
        ColumnChunk column = group.columns().get(wanted[i]);
        file.prefetch(column.chunkStartOffset(), Math.min(budget, ColumnPages.lengthOf(column)));
        budget -= ColumnPages.lengthOf(column);
      }
    }
  }

  /** Long text in a dictionary takes little room in the file, and much in a vector. */
  private double meanEntrySize(ColumnChunk column) throws IOException {
    if (column.metaData().type() != PhysicalType.BYTE_ARRAY) {
      return 0;
    }
    try {
      PageHeader first = ColumnPages.firstHeader(file, column);
      return first.type() == PageType.DICTIONARY_PAGE
          ? (double) first.uncompressedPageSize()
              / Math.max(1, first.dictionaryPageHeader().numValues())
          : 0;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (RuntimeException damaged) {
      return 0; // It is reported, with its place, if the column is read.
    }
  }

  ColumnEntries column(ColumnSchema column) {
    return columns.computeIfAbsent(
        column.columnIndex(),
        index -> {
          long rows = metadata.numRows();
          ColumnPages pages = new ColumnPages(file, column, metadata.columns().get(index), rows);
          return new ColumnEntries(pages, rows, unfinished, sizes);
        });
  }

  /** What one batch of a chunk with this many rows may take. */
  Allowance allowance(int rowCount) {
    return new Allowance(sizes.chunkBytes(), rowCount);
  }

  /**
   * Frees what was kept for some rows. After the last, it gives the mapped pages back, so that the
   * process does not seem to grow.
   */
  void finished(long from, long to) {
    unfinished.remove(from, to);
    if (!unfinished.isEmpty()) {
      columns.values().forEach(ColumnEntries::dropFinished);
      return;
    }
    long start = file.size();
    long end = 0;
    for (int index : columns.keySet()) {
      ColumnChunk chunk = metadata.columns().get(index);
      start = Math.min(start, chunk.chunkStartOffset());
      end = Math.max(end, chunk.chunkStartOffset() + chunk.metaData().totalCompressedSize());
    }
    if (0 <= start && start < end && end <= file.size()) {
      file.unload(start, end - start);
    }
    columns.clear();
  }
}
