package dev.sluice.formats.input;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.ForwardingChunk;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.json.JsonSource;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One of many files during a pass, with the table's columns in place of its own. */
final class OpenPart implements Source {
  private final Source source;
  private final boolean ownsSource;
  private final boolean last;
  private final TableSchema table;
  private final VectorSchemaRoot partitions;
  private final int partitionRow;
  private final BufferAllocator allocator;

  /** For each of the table's columns, its index in the file, or -1. */
  private final int[] ownColumns;

  OpenPart(
      Part part,
      TableSchema table,
      VectorSchemaRoot partitions,
      int partitionRow,
      boolean last,
      BufferAllocator allocator)
      throws IOException {
    this.table = table;
    this.last = last;
    this.partitions = partitions;
    this.partitionRow = partitionRow;
    this.allocator = allocator;
    ownColumns = new int[table.schema().getFields().size()];
    Arrays.fill(ownColumns, -1);
    for (int own = 0; own < part.tableColumns().length; own++) {
      ownColumns[part.tableColumns()[own]] = own;
    }
    source = part.open(table.schema());
    ownsSource = !source.equals(part.text());
    if (!names(source.schema()).equals(names(part.schema()))) {
      close();
      throw new IOException(part.name() + " changed while it was being read");
    }
  }

  private static List<String> names(Schema schema) {
    return schema.getFields().stream().map(Field::getName).toList();
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public List<String> paths() {
    return source.paths();
  }

  @Override
  public long size() {
    return source.size();
  }

  /** The file may be read again, by a later pass over the table, though this source will not be. */
  @Override
  public Scan scan(boolean lastOfThisSource) throws IOException {
    return source.scan(last).wrapping(TableChunk::new);
  }

  @Override
  public void close() throws IOException {
    if (ownsSource) {
      source.close();
    }
  }

  private Field wanted(int column) {
    return table.schema().getFields().get(column);
  }

  /** Whether the file has a column at the same index, with the same name and type. */
  private boolean isUnchanged(int column) {
    if (ownColumns[column] != column) {
      return false;
    }
    Field own = source.schema().getFields().get(column);
    return Objects.equals(own.getName(), wanted(column).getName())
        && Widening.isSame(own, wanted(column));
  }

  /** What a batch is wanted for, which tells what a column may stay as. */
  private enum Use {
    TESTED,
    TYPED,
    TEXT
  }

  /** Takes over a batch of the file's columns, and gives it with the table's. */
  private Batch widen(Batch own, List<Integer> columns, Use use) {
    List<FieldVector> made = new ArrayList<>();
    Runnable release =
        () -> {
          made.forEach(FieldVector::close);
          own.close();
        };
    try {
      List<FieldVector> vectors = new ArrayList<>();
      List<Field> fields = new ArrayList<>();
      int next = 0;
      for (int column : columns) {
        FieldVector vector =
            ownColumns[column] < 0
                ? filled(column, own.rowCount(), made)
                : converted(own.rows().getVector(next++), own, column, use, made);
        vectors.add(vector);
        fields.add(use == Use.TYPED ? wanted(column) : vector.getField());
      }
      return new Batch(
          new VectorSchemaRoot(fields, vectors, own.rowCount()), own.dictionaries(), release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  /** A column that the file lacks: its partition's value, or NULL. */
  private FieldVector filled(int column, int rowCount, List<FieldVector> made) {
    int partitionColumn = table.partitionColumn(column);
    if (partitionColumn < 0) {
      return nulls(wanted(column), rowCount, made);
    }
    FieldVector values = partitions.getVector(partitionColumn);
    boolean fits = Widening.isSame(values.getField(), wanted(column));
    FieldVector vector = allocate(fits ? wanted(column) : values.getField(), rowCount, made);
    for (int row = 0; row < rowCount; row++) {
      vector.copyFromSafe(partitionRow, row, values);
    }
    vector.setValueCount(rowCount);
    return fits ? vector : widened(vector, column, made);
  }

  private FieldVector converted(
      FieldVector own, Batch batch, int column, Use use, List<FieldVector> made) {
    Field stored = Fields.decoded(own.getField(), batch.dictionaries());
    if (use == Use.TEXT || (use == Use.TESTED && Widening.isSame(stored, wanted(column)))) {
      return own;
    }
    if (stored.getType() instanceof ArrowType.Null) {
      return nulls(wanted(column), batch.rowCount(), made);
    }
    FieldVector plain = decoded(own, batch, made);
    return Widening.isSame(stored, wanted(column)) ? plain : widened(plain, column, made);
  }

  private FieldVector widened(FieldVector plain, int column, List<FieldVector> made) {
    FieldVector wide = allocate(wanted(column), plain.getValueCount(), made);
    Widening.convert(plain, wide);
    wide.setValueCount(plain.getValueCount());
    return wide;
  }

  private FieldVector decoded(FieldVector vector, Batch batch, List<FieldVector> made) {
    if (vector.getField().getDictionary() != null) {
      made.add(
          (FieldVector)
              DictionaryEncoder.decode(
                  vector,
                  batch.dictionaries().lookup(vector.getField().getDictionary().getId()),
                  allocator));
    } else if (vector instanceof RunEndEncodedVector runs) {
      made.add(Vectors.create(runs.getValuesVector().getField(), allocator));
      for (int row = 0; row < batch.rowCount(); row++) {
        made.getLast().copyFromSafe(runs.getPhysicalIndex(row), row, runs.getValuesVector());
      }
      made.getLast().setValueCount(batch.rowCount());
    } else {
      return vector;
    }
    return made.getLast();
  }

  private FieldVector nulls(Field field, int rowCount, List<FieldVector> made) {
    FieldVector vector = allocate(field, rowCount, made);
    vector.setValueCount(rowCount);
    return vector;
  }

  private FieldVector allocate(Field field, int rowCount, List<FieldVector> made) {
    FieldVector vector = Vectors.create(field, allocator);
    made.add(vector);
    vector.setInitialCapacity(rowCount);
    vector.allocateNew();
    return vector;
  }

  private final class TableChunk extends ForwardingChunk<Chunk> {
    TableChunk(Chunk chunk) {
      super(chunk);
    }

    private List<Integer> own(List<Integer> columns) {
      return columns.stream().map(column -> ownColumns[column]).filter(own -> own >= 0).toList();
    }

    @Override
    public @Nullable Waterfall settle(BoundFilter filter) throws IOException {
      return filter.columns().stream().allMatch(OpenPart.this::isUnchanged)
          ? chunk.settle(filter)
          : null;
    }

    @Override
    public Batch read(List<Integer> columns) throws IOException {
      return widen(chunk.read(own(columns)), columns, Use.TESTED);
    }

    @Override
    public Chunk part(int index, int count) {
      return new TableChunk(chunk.part(index, count));
    }

    @Override
    public Batch take(Selection rows, List<Integer> columns) throws IOException {
      Batch taken = chunk.take(rows, own(columns));
      try {
        return widen(taken, columns, Use.TYPED);
      } catch (DataException e) {
        throw e.rowIndex() < 0
            ? e
            : new DataException(e.reason(), rows.toIndices()[(int) e.rowIndex()], e);
      }
    }

    @Override
    public Batch takeAsJson(Selection rows, List<Integer> columns) throws IOException {
      return source instanceof JsonSource
          ? widen(chunk.takeAsJson(rows, own(columns)), columns, Use.TEXT)
          : take(rows, columns);
    }

    @Override
    public Batch takeAsTyped(Selection rows, List<Integer> columns) throws IOException {
      return widen(chunk.takeAsTyped(rows, own(columns)), columns, Use.TEXT);
    }

    @Override
    public Chunk unwrapped() {
      return IntStream.range(0, ownColumns.length).allMatch(OpenPart.this::isUnchanged)
          ? chunk
          : this;
    }
  }
}
