package dev.sluice.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ParquetFileWriter;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Sink.Encoded;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes a Parquet file. A field's metadata may give its id as {@link ParquetSource#FIELD_ID}.
 *
 * <p>Batches are collected in order into row groups, however few rows each has. The sink starts no
 * threads: a full row group is encoded by the next thread that brings a batch.
 */
public final class ParquetSink implements Sink {
  /** How pages are compressed. */
  public enum Codec {
    /** Not at all. */
    UNCOMPRESSED,
    /** The default, as in most writers. */
    SNAPPY,
    /** Small and slow. */
    GZIP,
    /** Smaller than Snappy, and almost as fast. */
    ZSTD,
    /** Plain LZ4 blocks. */
    LZ4_RAW
  }

  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** A row group ends at the first batch that takes it past either. */
  private static final int GROUP_ROWS = 120_000;

  private static final long GROUP_BYTES = 32 << 20;

  /** What may wait to be encoded and written, before the writing thread does it itself. */
  private static final long BACKLOG_BYTES = 64 << 20;

  private final WritableByteChannel channel;
  private final Target target;
  private final FileSchema named;
  private final CompressionCodec codec;
  private final Queue<GroupEncoder> idleEncoders;
  private final Queue<Job> unstarted = new ConcurrentLinkedQueue<>();
  private final Deque<Job> unwritten = new ArrayDeque<>();
  private final List<RowGroup> written = new ArrayList<>();
  private List<Staged> collected = new ArrayList<>();
  private long collectedRows;
  private long collectedBytes;
  private long backlogBytes;
  private long position;

  private record Job(FutureTask<Piece> task, long size) {}

  /** As the full constructor, with Snappy. */
  public ParquetSink(WritableByteChannel channel, Schema schema, DictionaryProvider types) {
    this(channel, schema, types, Codec.SNAPPY);
  }

  /**
   * Refuses a type that Parquet cannot hold. Leaves the channel open at the end.
   *
   * @param types the dictionaries that the schema names; only their types count
   */
  public ParquetSink(
      WritableByteChannel channel, Schema schema, DictionaryProvider types, Codec codec) {
    this.channel = channel;
    this.target = new Target(schema, types);
    this.named = FileSchema.fromSchemaElements(target.footerSchema());
    this.codec = CompressionCodec.valueOf(codec.name());
    this.idleEncoders = new ConcurrentLinkedQueue<>();
  }

  /** One more file like another. They share their encoders, whose buffers are large. */
  public ParquetSink(WritableByteChannel channel, ParquetSink like) {
    this.channel = channel;
    this.target = like.target;
    this.named = like.named;
    this.codec = like.codec;
    this.idleEncoders = like.idleEncoders;
  }

  @Override
  public Encoded encode(Batch batch) {
    Staged staged;
    try (batch) {
      staged = new Staged(batch, target);
    }
    Job waiting = unstarted.poll();
    if (waiting != null) {
      waiting.task.run();
    }
    return new Encoded() {
      @Override
      public long size() {
        return staged.size();
      }

      @Override
      public void write() throws IOException {
        collect(staged);
      }
    };
  }

  private void collect(Staged batch) throws IOException {
    collected.add(batch);
    collectedRows += batch.rowCount();
    collectedBytes += batch.size();
    if (collectedRows >= GROUP_ROWS || collectedBytes >= GROUP_BYTES) {
      endGroup();
    }
    while (!unwritten.isEmpty()
        && (backlogBytes > BACKLOG_BYTES || unwritten.getFirst().task.isDone())) {
      writeFirst();
    }
  }

  private void endGroup() {
    List<Staged> batches = collected;
    Job job = new Job(new FutureTask<>(() -> encodeGroup(batches)), collectedBytes);
    unwritten.add(job);
    unstarted.add(job);
    backlogBytes += collectedBytes;
    collected = new ArrayList<>();
    collectedRows = 0;
    collectedBytes = 0;
  }

  private Piece encodeGroup(List<Staged> batches) throws IOException {
    GroupEncoder idle = idleEncoders.poll();
    GroupEncoder encoder = idle != null ? idle : new GroupEncoder(target.encodingSchema(), codec);
    Piece piece = encoder.encode(batches);
    idleEncoders.add(encoder);
    return piece;
  }

  private void writeFirst() throws IOException {
    Job job = unwritten.removeFirst();
    backlogBytes -= job.size;
    if (unstarted.remove(job)) {
      job.task.run();
    }
    Piece piece = await(job.task);
    start();
    written.addAll(piece.placedAt(position, named));
    write(piece.pages());
  }

  private static Piece await(FutureTask<Piece> task) throws IOException {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        case null, default -> throw new IOException(e.getCause());
      }
    }
  }

  private void start() throws IOException {
    if (position == 0) {
      write(ByteBuffer.wrap(MAGIC));
    }
  }

  private void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      position += channel.write(bytes);
    }
  }

  @Override
  public void finish() throws IOException {
    if (collectedRows > 0) {
      endGroup();
    }
    while (!unwritten.isEmpty()) {
      writeFirst();
    }
    start();
    Map<String, String> keyValues = new TreeMap<>(target.storedSchema().getCustomMetadata());
    keyValues.put(StoredSchema.KEY, StoredSchema.of(target.storedSchema()));
    ThriftCompactWriter footer = new ThriftCompactWriter();
    FileMetaDataWriter.write(
        footer,
        new FileMetaData(
            1,
            target.footerSchema(),
            rowCount(),
            written,
            keyValues,
            ParquetFileWriter.DEFAULT_CREATED_BY,
            Collections.nCopies(named.getColumnCount(), ColumnOrder.TYPE_DEFINED_ORDER)));
    byte[] bytes = footer.toByteArray();
    write(ByteBuffer.wrap(bytes));
    write(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(bytes.length)
            .put(MAGIC)
            .flip());
  }

  /** How many rows the finished file has. */
  public long rowCount() {
    return written.stream().mapToLong(RowGroup::numRows).sum();
  }

  /** The statistics of the finished file, for each column outside lists and maps. */
  public List<ColumnStatistics> statistics() {
    return named.getColumns().stream()
        .filter(column -> column.maxRepetitionLevel() == 0)
        .map(column -> ColumnStatistics.of(column, written))
        .toList();
  }
}
