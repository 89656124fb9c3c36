package dev.sluice.formats.parquet;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Encoded row groups that do not yet know their place in the file. */
record Piece(ByteBuffer pages, List<RowGroup> groups) {
  /** The footer's entries for these row groups, once their pages start at {@code position}. */
  List<RowGroup> placedAt(long position, FileSchema named) {

    List<RowGroup> placed = new ArrayList<>();
    for (RowGroup group : groups) {
      List<ColumnChunk> columns = new ArrayList<>();
      for (ColumnChunk column : group.columns()) {
        ColumnMetaData old = column.metaData();
        ColumnMetaData moved =
            new ColumnMetaData(
                old.type(),
                old.encodings(),
                named.getColumn(columns.size()).fieldPath(),
                old.codec(),
                old.numValues(),
                old.totalUncompressedSize(),
                old.totalCompressedSize(),
                old.keyValueMetadata(),
                old.dataPageOffset() + position,
                old.dictionaryPageOffset() == null ? null : old.dictionaryPageOffset() + position,
                old.statistics(),
                null,
                null,
                null,
                old.encodingStats(),
                old.sizeStatistics());
        columns.add(new ColumnChunk(moved, null, null, null, null, ""));
      }
      placed.add(new RowGroup(columns, group.totalByteSize(), group.numRows()));
    }
    return placed;
  }
}
