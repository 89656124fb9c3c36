package dev.sluice.formats.parquet;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.internal.compression.CompressorFactory;
import dev.hardwood.internal.writer.RecordShredder;
import dev.hardwood.internal.writer.RowGroupBuffer;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnEncoding;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes row groups in memory, one after another in the same buffers. Hardwood's public writer is
 * this on a single thread; the sink has one for each thread that works at once.
 */
final class GroupEncoder {
  /** Hardwood sizes its first buffers by this, and cuts a group that outgrows it. */
  private static final long BUFFER_BYTES = 64 << 20;

  private final RecordShredder shredder;
  private final RowGroupBuffer buffer;

  GroupEncoder(FileSchema schema, CompressionCodec codec) {
    this.shredder = new RecordShredder(schema);
    this.buffer =
        new RowGroupBuffer(
            schema,
            WriterConfig.DEFAULT_PAGE_TARGET_BYTES,
            WriterConfig.DEFAULT_PAGE_TARGET_ROWS,
            BUFFER_BYTES,
            WriterConfig.DEFAULT_ROW_GROUP_TARGET_ROWS,
            schema.getColumns().stream()
                .map(c -> encoding(c.type()))
                .toArray(ColumnEncoding[]::new),
            WriterConfig.DEFAULT_STATISTICS_TRUNCATION_LENGTH,
            new CompressorFactory().getCompressor(codec),
            codec,
            new double[schema.getColumnCount()]);
  }

  /** Hardwood's dictionary hashes the low bits, which all round floats share. */
  private static ColumnEncoding encoding(PhysicalType type) {
    return type == PhysicalType.DOUBLE || type == PhysicalType.FLOAT
        ? ColumnEncoding.PLAIN
        : ColumnEncoding.AUTO;
  }

  Piece encode(List<Staged> batches) throws IOException {
    InMemoryOutputFile out = OutputFile.inMemory();
    out.create();
    List<RowGroup> groups = new ArrayList<>();
    RowGroupBuffer.Flush flush =
        () -> {
          if (!buffer.isEmpty()) {
            groups.add(buffer.flushTo(out).rowGroup());
            buffer.reset();
          }
        };
    for (Staged batch : batches) {
      buffer.append(shredder, batch.bindTo(shredder), flush);
    }
    flush.flush();
    out.close();
    return new Piece(out.buffer(), groups);
  }
}
