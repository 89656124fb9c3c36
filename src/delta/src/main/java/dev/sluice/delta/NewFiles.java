package dev.sluice.delta;

import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.parquet.ParquetSink;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.UUID;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet files of one writer: one for each partition, while memory allows. When the unwritten
 * rows of many partitions outgrow it, the file that has waited longest for rows is ended.
 */
final class NewFiles {

  private static final long MAX_HELD_BYTES = 96 << 20;

  /** What a file is taken to hold besides rows. Once it has a descriptor, this bounds those. */
  private static final long UNOPENED_BYTES = 8 << 10;

  private static final long OPENED_BYTES = 1 << 20;

  /** What a column of a batch holds besides its values, which tells where batches are small. */
  private static final long COLUMN_BYTES = 256;

  private final Storage storage;
  private final String table;
  private final Schema schema;
  private final List<String> partitionColumns;
  private final StructType deltaSchema;
  private final String writerId = UUID.randomUUID().toString();

  // Guarded by this: workers look up the file for a batch.
  private final Map<Partition, NewFile> current = new HashMap<>();
  private final Set<NewFile> unfinished = new LinkedHashSet<>();
  private int started;
  private @Nullable ParquetSink firstSink;

  // Used by one thread at a time, in the order of the rows.
  private final SequencedSet<NewFile> byLastWrite = new LinkedHashSet<>();
  private final List<String> paths = new ArrayList<>();
  private final List<WrittenFiles.Finished> finished = new ArrayList<>();
  private long heldBytes;

  /** All names are physical, and the schema has no partition column. */
  NewFiles(Storage storage, String table, Schema schema, List<String> partitionColumns) {
    this.storage = storage;
    this.table = table;
    this.schema = schema;
    this.partitionColumns = partitionColumns;
    deltaSchema = DeltaTypes.toDelta(schema.getFields(), null);
  }

  /** Takes over a batch, on any thread. */
  Encoded encode(Partition partition, Batch batch) {
    NewFile file = claim(partition);
    Encoded rows = file.sink.encode(batch);
    return new Encoded() {
      @Override
      public long size() {
        return rows.size() + COLUMN_BYTES * schema.getFields().size();
      }

      @Override
      public void write() throws IOException {
        file.hold(file.held + size());
        rows.write();
        wrote(file);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private synchronized ParquetSink sinkFor(WritableByteChannel file) {
    if (firstSink == null) {
      firstSink = new ParquetSink(file, schema, new MapDictionaryProvider());
      return firstSink;
    }
    return new ParquetSink(file, firstSink);
  }

  private synchronized NewFile claim(Partition partition) {
    NewFile file = current.computeIfAbsent(partition, _ -> new NewFile(partition, started++));
    unfinished.add(file);
    file.claims++;
    return file;
  }

  private void wrote(NewFile file) throws IOException {
    if (release(file)) {
      file.finish();
    } else if (!file.retired) {
      byLastWrite.addLast(file);
    }
    while (heldBytes > MAX_HELD_BYTES && byLastWrite.size() > 1) {
      end(byLastWrite.getFirst());
    }
  }

  /** Ends a partition's file, if it has one. Any later rows start another. */
  void end(Partition partition) throws IOException {
    NewFile file = fileOf(partition);
    if (file != null) {
      end(file);
    }
  }

  private void end(NewFile file) throws IOException {
    byLastWrite.remove(file);
    if (retire(file)) {
      file.finish();
    }
  }

  private synchronized @Nullable NewFile fileOf(Partition partition) {
    return current.get(partition);
  }

  /** Whether the file is retired, and these were the last rows that it waited for. */
  private synchronized boolean release(NewFile file) {
    file.claims--;
    return file.retired && file.claims == 0;
  }

  /** Gives the file no more rows, and tells whether it waits for none. */
  private synchronized boolean retire(NewFile file) {
    current.remove(file.partition);
    file.retired = true;
    return file.claims == 0;
  }

  private synchronized List<NewFile> unfinished() {
    return List.copyOf(unfinished);
  }

  private synchronized void forget(NewFile file) {
    unfinished.remove(file);
  }

  /** Ends every file. */
  void finish() throws IOException {
    for (NewFile file : unfinished()) {
      file.finish();
    }
  }

  /** Drops the files that are not finished, and forgets all. */
  WrittenFiles handOver() throws IOException {
    for (NewFile file : unfinished()) {
      file.discardDraft();
      forget(file);
    }
    var written = new WrittenFiles(List.copyOf(paths), List.copyOf(finished));
    paths.clear();
    finished.clear();
    return written;
  }

  /** A file, which takes a descriptor only when its first row group is ready. */
  private final class NewFile implements WritableByteChannel {
    private final Partition partition;
    private final String path;
    private final ParquetSink sink;
    private int claims;
    private boolean retired;
    private @Nullable OutputFile draft;
    private long size;
    private long held;

    NewFile(Partition partition, int number) {
      this.partition = partition;
      path =
          partition.folder(partitionColumns)
              + String.format(Locale.ROOT, "part-%05d-%s", number, writerId)
              + FileList.DELTA_FILE_SUFFIX;
      sink = sinkFor(this);
    }

    void hold(long bytes) {
      long now = Math.max(bytes, UNOPENED_BYTES);
      heldBytes += now - held;
      held = now;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      if (draft == null) {
        paths.add(path);
        draft = storage.createNew(table + "/" + path);
      }
      hold(OPENED_BYTES);
      int count = draft.channel().write(bytes);
      size += count;
      return count;
    }

    void finish() throws IOException {
      sink.finish();
      Objects.requireNonNull(draft).publish();
      discardDraft();
      forget(this);
      heldBytes -= held;
      finished.add(
          new WrittenFiles.Finished(
              path,
              partition.byName(partitionColumns),
              size,
              System.currentTimeMillis(),
              sink.rowCount(),
              FileStatistics.of(sink.rowCount(), sink.statistics(), deltaSchema)
                  .serializeAsJson(deltaSchema)));
    }

    void discardDraft() throws IOException {
      if (draft != null) {
        draft.close();
      }
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
