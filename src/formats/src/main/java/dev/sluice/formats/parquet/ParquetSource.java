package dev.sluice.formats.parquet;

import dev.hardwood.metadata.RowGroup;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A Parquet file. Its chunks are {@link ParquetChunk}s. */
public final class ParquetSource implements Source {
  /** The key of a field's metadata that holds its Parquet field id, in and out. */
  public static final String FIELD_ID = "PARQUET:field_id";

  /** A large row group is cut into chunks, so that threads share it and memory stays small. */
  private static final int CHUNK_ROWS = 1 << 17;

  private static final long CHUNK_BYTES = 24 << 20;

  private final InputFile input;
  private final ParquetFile file;
  private final long size;
  private final ReadSizes sizes;
  private final BufferAllocator allocator;
  private final MapDictionaryProvider dictionaryTypes = new MapDictionaryProvider();

  /** Reads the footer. Closing the source closes the file. */
  public ParquetSource(InputFile input, BufferAllocator allocator) throws IOException {
    this(input, allocator, ReadSizes.DEFAULT);
  }

  ParquetSource(InputFile input, BufferAllocator allocator, ReadSizes sizes) throws IOException {
    this.sizes = sizes;
    this.input = input;
    this.allocator = allocator;
    try {
      this.file = new ParquetFile(input);
    } catch (RuntimeException e) {
      throw ParquetFile.explain(input.name() + ": ", e);
    }
    this.size = input.size();
    for (int i = 0; i < file.schema().getFields().size(); i++) {
      Field field = file.field(i);
      if (field.getDictionary() != null) {
        dictionaryTypes.put(Assembler.emptyDictionary(file.column(i).field(), field, allocator));
      }
    }
  }

  /**
   * Holds the lengths in a file's footer and page headers against each other and against its size,
   * for a reader that would trust them.
   *
   * @throws dev.sluice.DataException if one is false
   */
  public static void checkLengths(InputFile input) throws IOException {
    try {
      new ParquetFile(input).checkLengths();
    } catch (RuntimeException e) {
      throw ParquetFile.explain(input.name() + ": ", e);
    }
  }

  /** How many rows the file has. */
  public long rowCount() {
    return file.metadata().rowGroups().stream().mapToLong(RowGroup::numRows).sum();
  }

  @Override
  public Schema schema() {
    return file.schema();
  }

  @Override
  public DictionaryProvider dictionaries() {
    return dictionaryTypes;
  }

  @Override
  public List<String> paths() {
    return List.of(input.name());
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Scan scan(boolean last) throws IOException {
    return new Chunks(Mapping.of(input));
  }

  @Override
  public void close() throws IOException {
    dictionaryTypes.close();
    input.close();
  }

  private final class Chunks implements Scan {
    private final Mapping mapped;
    private final List<RowGroup> groups = file.metadata().rowGroups();
    private final double bytesPerRow = (double) size / rowCount();
    private @Nullable RowGroupPages group;
    private int opened;
    private long groupStart;
    private long nextRow;
    private int chunkRows;

    Chunks(Mapping mapped) {
      this.mapped = mapped;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
      while (group == null || nextRow == group.metadata().numRows()) {
        if (opened == groups.size()) {
          return null;
        }
        RowGroup next = groups.get(opened++);
        group = new RowGroupPages(mapped, next, groups.subList(opened, groups.size()), sizes);
        long chunks =
            Math.max(
                Math.ceilDiv(group.metadata().numRows(), CHUNK_ROWS),
                group.decodedSize() / CHUNK_BYTES);
        chunkRows = (int) Math.ceilDiv(group.metadata().numRows(), Math.max(1, chunks));
        groupStart += nextRow;
        nextRow = 0;
      }
      long from = nextRow;
      int rows = (int) Math.min(chunkRows, group.metadata().numRows() - from);
      nextRow += rows;
      long share = bytesBefore(groupStart + nextRow) - bytesBefore(groupStart + from);
      return new ParquetChunk(
          file, group, new ParquetChunk.Extent(groupStart, from, rows, share), allocator);
    }

    private long bytesBefore(long row) {
      return Math.round(row * bytesPerRow);
    }

    @Override
    public void close() throws IOException {
      group = null;
      input.requireUnchanged();
    }
  }
}
