package dev.sluice.delta;

import dev.sluice.BoundFilter;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.ForwardingChunk;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.parquet.ParquetChunk;
import dev.sluice.formats.parquet.ParquetSource;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.internal.Fields;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One of a table's Parquet files, with the table's columns and without its deleted rows. */
final class DataFileSource implements Source {
  private final TableLayout table;
  private final DataFile file;
  private final Reshaper reshaper;
  private final Reshaper partitionValues;
  private final long[] deletedRows;
  private final ParquetSource parquet;

  /** For each of the table's columns, its index in the file, or -1. */
  private final int[] ownColumns;

  DataFileSource(Log log, TableLayout table, DataFile file, ZoneId zone, BufferAllocator allocator)
      throws IOException {
    this.table = table;
    this.file = file;
    reshaper = new Reshaper(allocator);
    partitionValues = new Reshaper(allocator, zone);
    deletedRows = deletedRows(log, file.deletions());
    parquet = open(log.storage(), allocator);
    ownColumns = new int[table.schema().getFields().size()];
    Arrays.setAll(
        ownColumns,
        column ->
            table.partitionColumns().stream().anyMatch(wanted(column).getName()::equalsIgnoreCase)
                ? -1
                : Reshaper.find(stored(column), parquet.schema().getFields()));
  }

  private static long[] deletedRows(Log log, @Nullable DeletionVectorDescriptor vector)
      throws IOException {
    if (vector == null) {
      return new long[0];
    }
    long room =
        vector.isOnDisk()
            ? log.getFileSystemClient()
                .getFileStatus(vector.getAbsolutePath(LogFiles.ROOT))
                .getSize()
            : vector.getPathOrInlineDv().length();
    // Kernel would allocate whatever the log says.
    if (vector.getSizeInBytes() > room) {
      throw new IOException(
          "Delta table " + log.path() + ": a deletion vector is shorter than the log says");
    }
    return new DeletionVectorStoredBitmap(vector, Optional.of(LogFiles.ROOT))
        .load(log.getFileSystemClient())
        .toArray();
  }

  private ParquetSource open(Storage storage, BufferAllocator allocator) throws IOException {
    String path = file.locate(table.path());
    Optional<InputFile> assumed = table.assume(storage, file);
    InputFile input =
        (assumed.isPresent() ? assumed : storage.find(path))
            .orElseThrow(
                () ->
                    new NoSuchFileException(
                        path, null, "the table's log names it, but it is gone"));
    try {
      return new ParquetSource(input, allocator);
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  private Field wanted(int column) {
    return table.schema().getFields().get(column);
  }

  private Field stored(int column) {
    return table.storedSchema().getFields().get(column);
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public List<String> paths() {
    return parquet.paths();
  }

  @Override
  public long size() {
    return parquet.size();
  }

  @Override
  public Scan scan(boolean last) throws IOException {
    return parquet.scan(last).wrapping(chunk -> new TableChunk((ParquetChunk) chunk));
  }

  @Override
  public void close() throws IOException {
    parquet.close();
  }

  private final class TableChunk extends ForwardingChunk<ParquetChunk> {
    TableChunk(ParquetChunk chunk) {
      super(chunk);
    }

    @Override
    public @Nullable Waterfall settle(BoundFilter filter) {
      return deletedRows.length == 0 && filter.columns().stream().allMatch(this::isUnchanged)
          ? chunk.settle(filter)
          : null;
    }

    private boolean isUnchanged(int column) {
      return ownColumns[column] == column
          && wanted(column).getChildren().isEmpty()
          && parquet.schema().getFields().get(column).getType().equals(wanted(column).getType());
    }

    @Override
    public Batch read(List<Integer> columns) throws IOException {
      return reshape(chunk.read(own(columns)), columns, /* mayStayEncoded= */ true);
    }

    @Override
    public @Nullable Selection start() {
      int from = deletedBefore(chunk.firstRow());
      int[] deleted = new int[deletedBefore(chunk.firstRow() + chunk.rowCount()) - from];
      Arrays.setAll(deleted, i -> (int) (deletedRows[from + i] - chunk.firstRow()));
      return deleted.length == 0 ? null : Selection.fromIndices(deleted, chunk.rowCount()).not();
    }

    private int deletedBefore(long row) {
      int found = Arrays.binarySearch(deletedRows, row);
      return found < 0 ? -found - 1 : found;
    }

    @Override
    public Chunk part(int index, int count) {
      return new TableChunk(chunk.part(index, count));
    }

    @Override
    public Batch take(Selection rows, List<Integer> columns) throws IOException {
      return reshape(chunk.take(rows, own(columns)), columns, /* mayStayEncoded= */ false);
    }

    private List<Integer> own(List<Integer> columns) {
      return columns.stream().map(column -> ownColumns[column]).filter(own -> own >= 0).toList();
    }

    /** Takes over a batch of the file's columns. */
    private Batch reshape(Batch own, List<Integer> columns, boolean mayStayEncoded) {
      List<FieldVector> made = new ArrayList<>();
      Runnable release =
          () -> {
            made.forEach(FieldVector::close);
            own.close();
          };
      try {
        List<FieldVector> vectors = new ArrayList<>();
        int next = 0;
        for (int column : columns) {
          FieldVector read = ownColumns[column] < 0 ? null : own.rows().getVector(next++);
          if (read != null && mayStayEncoded && encodes(read.getField(), own, column)) {
            vectors.add(read);
          } else {
            made.add(
                read == null
                    ? constant(column, own.rowCount())
                    : reshaper.convert(read, own.dictionaries(), wanted(column), stored(column)));
            vectors.add(made.getLast());
          }
        }
        List<Field> fields = vectors.stream().map(FieldVector::getField).toList();
        return new Batch(
            new VectorSchemaRoot(fields, vectors, own.rowCount()), own.dictionaries(), release);
      } catch (RuntimeException | Error e) {
        release.run();
        throw e;
      }
    }

    private boolean encodes(Field own, Batch batch, int column) {
      return own.getDictionary() != null
          && Fields.decoded(own, batch.dictionaries()).getType().equals(wanted(column).getType());
    }

    /** A partition column's value, or NULL for a column that is younger than the file. */
    private FieldVector constant(int column, int rowCount) {
      return partitionValues.constant(
          wanted(column), file.partitionValue(stored(column).getName()), rowCount);
    }
  }
}
