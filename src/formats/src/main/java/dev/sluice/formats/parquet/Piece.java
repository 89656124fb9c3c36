package dev.sluice.formats.parquet;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.InputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import dev.sluice.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Encoded row groups that do not yet know their place. Hardwood's writer uses one thread, so each
 * thread has it write a small file in memory, and the sink joins their pages under one footer.
 */
record Piece(ByteBuffer pages, List<RowGroup> groups) {
  static final int MAGIC_BYTES = 4;

  static Piece encode(List<Staged> batches, Target target, WriterConfig config) throws IOException {
    InMemoryOutputFile out = OutputFile.inMemory();
    try (ParquetFileWriter writer =
        ParquetFileWriter.create(out, target.encodingSchema(), config)) {
      for (Staged batch : batches) {
        writer.columnWriter().writeBatch(batch);
      }
    } catch (IllegalArgumentException e) {
      throw new DataException(target.withColumnNames(String.valueOf(e.getMessage())));
    }
    ByteBuffer file = out.buffer();
    List<RowGroup> groups = ParquetMetadataReader.readMetadata(InputFile.of(file)).rowGroups();
    ColumnChunk last = groups.getLast().columns().getLast();
    long end = last.chunkStartOffset() + last.metaData().totalCompressedSize();
    return new Piece(file.slice(MAGIC_BYTES, (int) end - MAGIC_BYTES), groups);
  }

  /** The footer's entries for these row groups, once their pages start at {@code position}. */
  List<RowGroup> placedAt(long position, FileSchema named) {
    long shift = position - MAGIC_BYTES;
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
                old.dataPageOffset() + shift,
                old.dictionaryPageOffset() == null ? null : old.dictionaryPageOffset() + shift,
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
