package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.FileFooter;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ParquetReadException;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.DataException;
import dev.sluice.formats.OversizedChunkException;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** What a Parquet file's footer says, in Arrow's terms. */
final class ParquetFile {
  private static final int INT96_SCAN_ROWS = 1 << 16;

  /** A list takes two levels, so this holds whatever Arrow IPC can. */
  private static final int MAX_DEPTH = 150;

  private final InputFile file;
  private final FileMetaData metadata;
  private final List<ColumnSchema> leaves;
  private final List<Node> columns;
  private final Schema schema;

  ParquetFile(InputFile file) throws IOException {
    this.file = file;
    FileFooter footer = readFooter(file);
    this.metadata = footer.metaData();
    this.leaves = footer.schema().getColumns();
    for (RowGroup group : metadata.rowGroups()) {
      if (group.numRows() < 0
          || group.columns().size() != footer.schema().getColumnCount()
          || group.columns().stream().anyMatch(column -> lacksRows(column, group))) {
        throw new ParquetReadException("a row group does not match the schema");
      }
    }
    Map<String, String> keyValues = new HashMap<>(metadata.keyValueMetadata());
    keyValues.replaceAll((_, value) -> value == null ? "" : value);
    List<Field> hints = StoredSchema.fields(keyValues.remove(StoredSchema.KEY));
    SparkMarks spark = new SparkMarks(keyValues);
    this.columns =
        new SchemaReader(footer.schema(), metadata.schema(), spark, this::fitsNanoseconds)
            .columns(hints);
    List<Field> fields = new ArrayList<>();
    for (Node column : columns) {
      int index = fields.size();
      Field field = column.field();
      var encoding = hints.size() == columns.size() ? hints.get(index).getDictionary() : null;
      fields.add(
          encoding != null && LeafVectors.isVariableWidth(field.getType())
              ? Assembler.encoded(field, index, encoding.isOrdered())
              : field);
    }
    Map<String, String> carried = spark.removed();
    carried.keySet().removeIf(StoredSchema::describesColumns);
    this.schema = new Schema(fields, carried);
  }

  private static FileFooter readFooter(InputFile file) throws IOException {
    FileFooter footer;
    try {
      footer = ParquetMetadataReader.read(new FooterInput(file));
    } catch (StackOverflowError e) {
      throw tooDeep(); // Hardwood recurses on the schema before anyone can see it.
    }
    for (ColumnSchema column : footer.schema().getColumns()) {
      if (column.fieldPath().elements().size() > MAX_DEPTH) {
        throw tooDeep();
      }
    }
    return footer;
  }

  private static DataException tooDeep() {
    return new DataException("a column is nested more than " + MAX_DEPTH + " levels deep");
  }

  /** A count of rows reads no page, so it would believe a damaged footer. */
  private static boolean lacksRows(ColumnChunk column, RowGroup group) {
    return column.metaData().numValues() < group.numRows();
  }

  void checkLengths() throws IOException {
    var mapped = Mapping.of(file);
    for (RowGroup group : metadata.rowGroups()) {
      for (ColumnSchema column : leaves) {
        ColumnChunk chunk = group.columns().get(column.columnIndex());
        long length = chunk.metaData().totalCompressedSize();
        if (length < 0 || length > file.size() - chunk.chunkStartOffset()) {
          throw new ParquetReadException("a column runs past the end of the file");
        }
        ColumnPages _ = new ColumnPages(mapped, column, chunk, group.numRows());
      }
    }
  }

  String name() {
    return file.name();
  }

  FileMetaData metadata() {
    return metadata;
  }

  Schema schema() {
    return schema;
  }

  Node column(int index) {
    return columns.get(index);
  }

  /** The column's field in the schema, which may be the encoded form of its node's. */
  Field field(int index) {
    return schema.getFields().get(index);
  }

  private boolean fitsNanoseconds(ColumnSchema column) {
    try {
      var mapped = Mapping.of(file);
      for (RowGroup group : metadata.rowGroups()) {
        RowGroupPages pages = new RowGroupPages(mapped, group, List.of(), ReadSizes.DEFAULT);
        for (long from = 0; from < group.numRows(); from += INT96_SCAN_ROWS) {
          long to = Math.min(group.numRows(), from + INT96_SCAN_ROWS);
          Entries values = pages.column(column).read(from, to, null, Allowance.unlimited());
          pages.finished(from, to);
          for (byte[] value : values.byteArrays(0, values.size)) {
            if (value != null && !Int96.fitsNanoseconds(value)) {
              return false;
            }
          }
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Words a failure of Hardwood, which meets damage with many kinds of exception. */
  static RuntimeException explain(String place, RuntimeException failure) throws IOException {
    String message = String.valueOf(failure.getMessage()).replace("[] ", ""); // An empty file name.
    String reason =
        switch (failure) {
          case OutOfMemoryException _, OversizedChunkException _ -> throw failure;
          case UncheckedIOException unread -> throw Objects.requireNonNull(unread.getCause());
          case DataException worded -> worded.reason();
          case UnsupportedOperationException _ -> message;
          case ParquetReadException _ ->
              "it is not Parquet data, or is damaged or cut short: " + message;
          default -> "the Parquet data is damaged";
        };
    DataException explained = new DataException(place + reason);
    explained.addSuppressed(failure);
    return explained;
  }

  /** Ranged reads, so that opening a folder of files maps none of them. */
  private record FooterInput(InputFile file) implements dev.hardwood.InputFile {
    @Override
    public void open() {}

    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      file.read(offset, bytes);
      return bytes.flip();
    }

    @Override
    public long length() throws IOException {
      return file.size();
    }

    @Override
    public String name() {
      return ""; // Hardwood would put it into its messages, and ours have it.
    }

    @Override
    public void close() {}
  }
}
