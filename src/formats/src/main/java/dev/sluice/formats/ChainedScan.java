package dev.sluice.formats;

import dev.sluice.Selection;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One pass over sources that share a schema. Each is opened when its turn comes and closed with its
 * last chunk or batch, so that any number of them needs only a few descriptors.
 */
public final class ChainedScan implements Scan {
  private final int sourceCount;
  private final Opener opener;
  private int opened;
  private @Nullable Open current;

  /** A source may be closed on any thread, by a chunk or batch that cannot throw this. */
  private volatile @Nullable IOException closeFailure;

  /** Opens the sources. */
  public interface Opener {
    /** Opens the one at an index, for the scan to close. */
    Source open(int index) throws IOException;
  }

  /** Opens nothing yet. */
  public ChainedScan(int sourceCount, Opener opener) {
    this.sourceCount = sourceCount;
    this.opener = opener;
  }

  @Override
  public @Nullable Link next() throws IOException {
    while (current != null || opened < sourceCount) {
      if (current == null) {
        current = new Open(opener.open(opened++));
      }
      Chunk chunk = current.next();
      if (chunk != null) {
        return new Link(chunk, opened - 1, current);
      }
      close();
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    Open done = current;
    current = null;
    if (done != null) {
      done.release();
    }
    IOException failure = closeFailure;
    if (failure != null) {
      throw failure;
    }
  }

  private final class Open {
    private final AtomicInteger users = new AtomicInteger(1);
    private final Source source;
    private @Nullable Scan scan;

    Open(Source source) {
      this.source = source;
    }

    @Nullable Chunk next() throws IOException {
      if (scan == null) {
        scan = source.scan(true);
      }
      return scan.next();
    }

    void release() {
      if (users.decrementAndGet() == 0) {
        try (source;
            Scan _ = scan) {
          scan = null;
        } catch (IOException e) {
          closeFailure = e;
        }
      }
    }
  }

  /** A chunk that knows which source it came from. */
  public static final class Link extends ForwardingChunk<Chunk> {
    private final int sourceIndex;
    private final Open owner;

    private Link(Chunk chunk, int sourceIndex, Open owner) {
      super(chunk);
      this.sourceIndex = sourceIndex;
      this.owner = owner;
      owner.users.incrementAndGet();
    }

    /** The index that its source was opened with. */
    public int sourceIndex() {
      return sourceIndex;
    }

    @Override
    public Chunk part(int index, int count) {
      return new Link(chunk.part(index, count), sourceIndex, owner);
    }

    @Override
    public Batch take(Selection rows, List<Integer> columns) throws IOException {
      return holdingSource(chunk.take(rows, columns));
    }

    @Override
    public Batch takeAsJson(Selection rows, List<Integer> columns) throws IOException {
      return holdingSource(chunk.takeAsJson(rows, columns));
    }

    @Override
    public Batch takeAsTyped(Selection rows, List<Integer> columns) throws IOException {
      return holdingSource(chunk.takeAsTyped(rows, columns));
    }

    private Batch holdingSource(Batch batch) {
      owner.users.incrementAndGet();
      AtomicBoolean closed = new AtomicBoolean();
      return new Batch(
          batch.rows(),
          batch.dictionaries(),
          () -> {
            if (!closed.getAndSet(true)) {
              batch.close();
              owner.release();
            }
          });
    }

    @Override
    public Chunk unwrapped() {
      return chunk.unwrapped();
    }

    @Override
    public void close() {
      chunk.close();
      owner.release();
    }
  }
}
