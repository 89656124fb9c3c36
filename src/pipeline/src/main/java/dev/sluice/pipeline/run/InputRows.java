package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.delta.DeltaTypes;
import dev.sluice.delta.Reshaper;
import dev.sluice.formats.Batch;
import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.OversizedChunkException;
import dev.sluice.formats.SplittingScan;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A task's rows as plain batches, one after another, on one thread. */
public final class InputRows implements Closeable {
  private final Feed feed;
  private final List<Piece> pieces;
  private final List<Integer> columns;
  private final Reshaper reshaper;
  private final SplittingScan scan;
  private ChainedScan.@Nullable Link chunk;
  private @Nullable Batch read;
  private @Nullable Batch plain;

  /**
   * A batch, which is valid until the next is asked for.
   *
   * @param piece what it was read from
   * @param live the rows that are not deleted
   * @param place tells where a row is, as in {@code orders.csv, line 12}
   */
  public record Rows(
      VectorSchemaRoot batch, Piece piece, Selection live, LongFunction<String> place) {}

  InputRows(Feed feed, List<Piece> pieces, List<Integer> columns, BufferAllocator allocator) {
    this.feed = feed;
    this.pieces = pieces;
    this.columns = columns;
    reshaper = new Reshaper(allocator);
    scan = new SplittingScan(feed.scan(pieces));
  }

  /**
   * The next batch, or null at the end.
   *
   * @throws DataException with its place, for a record that cannot be read
   */
  public @Nullable Rows next() throws IOException {
    try {
      DataException fault = chunk == null ? null : chunk.fault();
      if (fault != null) {
        throw fault;
      }
      release();
      chunk = (ChainedScan.Link) scan.next();
      return chunk == null ? null : rows(chunk);
    } catch (OversizedChunkException e) {
      scan.split(Objects.requireNonNull(chunk), e);
      chunk = null;
      return next();
    } catch (DataException e) {
      throw chunk == null ? e : chunk.placed(e);
    }
  }

  private Rows rows(ChainedScan.Link link) throws IOException {
    Piece piece = pieces.get(link.sourceIndex());
    Batch batch = feed.read(piece.file(), link, columns);
    read = batch;
    plain =
        Batch.build(
            batch.rowCount(),
            columns.size(),
            i ->
                reshaper.convert(
                    batch.rows().getVector(i),
                    batch.dictionaries(),
                    DeltaTypes.stored(feed.schema().getFields().get(columns.get(i)), null)));
    Selection live = Objects.requireNonNullElse(link.start(), Selection.all(batch.rowCount()));
    return new Rows(plain.rows(), piece, live, link::place);
  }

  private void release() {
    try (var _ = chunk;
        var _ = read;
        var _ = plain) {
      chunk = null;
      read = null;
      plain = null;
    }
  }

  @Override
  public void close() {
    try (scan) {
      release();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
