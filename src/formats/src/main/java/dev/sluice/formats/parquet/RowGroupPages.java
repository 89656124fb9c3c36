package dev.sluice.formats.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;

/** A row group, shared by its chunks. A column is opened when the first of them needs it. */
final class RowGroupPages {
  private final MemorySegment file;
  private final RowGroup metadata;
  private final ConcurrentMap<Integer, ColumnPages> columns = new ConcurrentHashMap<>();
  private final AtomicLong unfinishedRows;

  RowGroupPages(MemorySegment file, RowGroup metadata) {
    this.file = file;
    this.metadata = metadata;
    this.unfinishedRows = new AtomicLong(metadata.numRows());
  }

  RowGroup metadata() {
    return metadata;
  }

  /** About how many bytes all columns take once they are decoded. */
  long decodedSize() {
    double bytes = 0;
    for (ColumnChunk column : metadata.columns()) {
      ColumnMetaData values = column.metaData();
      bytes +=
          values.totalUncompressedSize()
              + values.numValues() * (Long.BYTES + meanEntrySize(column));
    }
    return (long) bytes;
  }

  /** Long text in a dictionary takes little room in the file, and much in a vector. */
  private double meanEntrySize(ColumnChunk column) {
    if (column.metaData().type() != PhysicalType.BYTE_ARRAY) {
      return 0;
    }
    try {
      PageHeader first =
          PageHeaderReader.read(
              new ThriftCompactReader(ColumnPages.from(file, column.chunkStartOffset()), 0));
      return first.type() == PageType.DICTIONARY_PAGE
          ? (double) first.uncompressedPageSize()
              / Math.max(1, first.dictionaryPageHeader().numValues())
          : 0;
    } catch (RuntimeException damaged) {
      return 0; // It is reported, with its place, if the column is read.
    }
  }

  ColumnPages column(ColumnSchema column) {
    return columns.computeIfAbsent(
        column.columnIndex(),
        index -> new ColumnPages(file, column, metadata.columns().get(index), metadata.numRows()));
  }

  /** After the last chunk, gives the mapped pages back, so the process does not seem to grow. */
  void finished(int rows) {
    if (unfinishedRows.addAndGet(-rows) > 0 || columns.isEmpty()) {
      return;
    }
    long start = file.byteSize();
    long end = 0;
    for (int index : columns.keySet()) {
      ColumnChunk chunk = metadata.columns().get(index);
      start = Math.min(start, chunk.chunkStartOffset());
      end = Math.max(end, chunk.chunkStartOffset() + chunk.metaData().totalCompressedSize());
    }
    if (0 <= start && start < end && end <= file.byteSize()) {
      file.asSlice(start, end - start).unload();
    }
    columns.clear();
  }
}
