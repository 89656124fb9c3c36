package dev.sluice.delta;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.storage.TemporaryFile;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the rows of partitions that come a few at a time, in a temporary file. Written as they
 * came, thousands of those would outgrow memory, or get a new file for every few rows.
 *
 * <p>The partitions are dealt into buckets. Each bucket is read back alone, so that only its own
 * files are open.
 */
final class PartitionSpill implements Closeable {
  /** A partition is spilled if it is none of the first so many, and first comes with few rows. */
  private static final int FIRST_PARTITIONS = 64;

  private static final int FEW_ROWS = 256;
  private static final int NOT_SPILLED = -1;
  private static final int BUCKETS = 64;

  /** How much of a bucket is split at once. */
  private static final long LOAD_BYTES = 16 << 20;

  /** The temporary file is emptied into the table when it reaches this size. */
  private static final long MAX_BYTES = 1L << 30;

  private final NewFiles files;
  private final BufferAllocator allocator;

  /** The data columns, and then the number of each row's partition. */
  private final Schema schema;

  // Guarded by this: workers look up the partitions of a batch.
  private final Map<Partition, Integer> numbers = new HashMap<>();
  private final List<Partition> spilled = new ArrayList<>();

  // Used by one thread at a time, in the order of the rows.
  private final Map<Integer, List<Long>> positionsByBucket = new TreeMap<>();
  private @Nullable TemporaryFile file;
  private long size;

  PartitionSpill(NewFiles files, List<Field> dataColumns, BufferAllocator allocator) {
    this.files = files;
    this.allocator = allocator;
    var number = Field.notNullable("", new ArrowType.Int(Integer.SIZE, true));
    schema = new Schema(Stream.concat(dataColumns.stream(), Stream.of(number)).toList());
  }

  /** Whether a partition's rows go here. Its first batch decides, so that they stay in order. */
  synchronized boolean takes(Partition partition, int rowCount) {
    if (!numbers.containsKey(partition)) {
      boolean spills = numbers.size() >= FIRST_PARTITIONS && rowCount < FEW_ROWS;
      numbers.put(partition, spills ? spilled.size() : NOT_SPILLED);
      if (spills) {
        spilled.add(partition);
      }
    }
    return numberOf(partition) != NOT_SPILLED;
  }

  private synchronized int numberOf(Partition partition) {
    return numbers.getOrDefault(partition, NOT_SPILLED);
  }

  private synchronized Partition partitionOf(int number) {
    return spilled.get(number);
  }

  /** Copies the rows of partitions that it {@link #takes} out of plain vectors, on any thread. */
  Encoded encode(List<FieldVector> columns, int rowCount, Map<Partition, int[]> partitions) {
    try (IntVector numbered = new IntVector(schema.getFields().getLast(), allocator)) {
      numbered.allocateNew(rowCount);
      Map<Integer, IntStream.Builder> buckets = new HashMap<>();
      partitions.forEach(
          (partition, rows) -> {
            int number = numberOf(partition);
            var bucket = buckets.computeIfAbsent(number % BUCKETS, _ -> IntStream.builder());
            for (int row : rows) {
              numbered.set(row, number);
              bucket.add(row);
            }
          });
      numbered.setValueCount(rowCount);
      List<FieldVector> vectors = new ArrayList<>(columns);
      vectors.add(numbered);
      var all = new VectorSchemaRoot(schema, vectors, rowCount);
      List<Encoded> parts = new ArrayList<>();
      buckets.forEach((bucket, rows) -> parts.add(serialized(bucket, select(rows, all), all)));
      return new Parts(parts);
    }
  }

  private static Selection select(IntStream.Builder rows, VectorSchemaRoot of) {
    return Selection.fromIndices(rows.build().toArray(), of.getRowCount());
  }

  private Encoded serialized(int bucket, Selection rows, VectorSchemaRoot all) {
    var bytes = new ByteArrayOutputStream();
    try (Filtered own = rows.gather(all, allocator);
        ArrowRecordBatch batch = new VectorUnloader(own.rows()).getRecordBatch()) {
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] message = bytes.toByteArray();
    return new Encoded() {
      @Override
      public long size() {
        return message.length;
      }

      @Override
      public void write() throws IOException {
        append(bucket, message);
      }
    };
  }

  private void append(int bucket, byte[] message) throws IOException {
    if (file == null) {
      file = TemporaryFile.scratch();
    }
    file.append(ByteBuffer.wrap(message));
    positionsByBucket.computeIfAbsent(bucket, _ -> new ArrayList<>()).add(size);
    size += message.length;
    if (size >= MAX_BYTES) {
      drain();
    }
  }

  /** Writes the rows that it holds to their files, and ends those. */
  void drain() throws IOException {
    if (file == null) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file.path())) {
      for (List<Long> positions : positionsByBucket.values()) {
        Set<Partition> written = new LinkedHashSet<>();
        for (Iterator<Long> left = positions.iterator(); left.hasNext(); ) {
          try (VectorSchemaRoot rows = VectorSchemaRoot.create(schema, allocator)) {
            load(channel, left, rows);
            write(rows, written);
          }
        }
        for (Partition partition : written) {
          files.end(partition);
        }
      }
    }
    close();
  }

  private void load(FileChannel channel, Iterator<Long> positions, VectorSchemaRoot rows)
      throws IOException {
    rows.allocateNew();
    try (VectorSchemaRoot part = VectorSchemaRoot.create(schema, allocator)) {
      for (long loaded = 0; loaded < LOAD_BYTES && positions.hasNext(); ) {
        var input = new ReadChannel(channel.position(positions.next()));
        try (ArrowRecordBatch batch = MessageSerializer.deserializeRecordBatch(input, allocator)) {
          new VectorLoader(part).load(batch);
        }
        VectorSchemaRootAppender.append(/* checkSchema= */ false, rows, part);
        loaded += input.bytesRead();
      }
    }
  }

  private void write(VectorSchemaRoot rows, Set<Partition> written) throws IOException {
    IntVector numbered = (IntVector) rows.getFieldVectors().getLast();
    Map<Integer, IntStream.Builder> byNumber = new TreeMap<>();
    for (int row = 0; row < rows.getRowCount(); row++) {
      byNumber.computeIfAbsent(numbered.get(row), _ -> IntStream.builder()).add(row);
    }
    var data =
        new VectorSchemaRoot(rows.getFieldVectors().subList(0, schema.getFields().size() - 1));
    for (Map.Entry<Integer, IntStream.Builder> own : byNumber.entrySet()) {
      Partition partition = partitionOf(own.getKey());
      Batch batch = Batch.of(select(own.getValue(), rows).gather(data, allocator));
      try (Encoded encoded = files.encode(partition, batch)) {
        encoded.write();
      }
      written.add(partition);
    }
  }

  /** Drops the rows that it holds. */
  @Override
  public void close() throws IOException {
    try (TemporaryFile _ = file) {
      file = null;
      size = 0;
      positionsByBucket.clear();
    }
  }
}
