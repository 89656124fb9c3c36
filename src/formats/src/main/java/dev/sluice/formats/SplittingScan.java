package dev.sluice.formats;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A scan for a reader that closes each chunk before it takes the next, and splits large ones. */
public final class SplittingScan implements Scan {
  private final Scan scan;
  private final Deque<Split> splits = new ArrayDeque<>();

  private boolean isClosed;

  private record Split(Chunk whole, Scan parts) {}

  /** Takes over a scan. */
  public SplittingScan(Scan scan) {
    this.scan = scan;
  }

  /** Takes back the last chunk, still open, so that its parts come next. */
  public void split(Chunk chunk, OversizedChunkException oversized) {
    splits.push(new Split(chunk, oversized.partsOf(chunk)));
  }

  @Override
  public @Nullable Chunk next() throws IOException {
    while (!splits.isEmpty()) {
      Chunk part = splits.getFirst().parts.next();
      if (part != null) {
        return part;
      }
      splits.pop().whole.close();
    }
    return isClosed ? null : scan.next();
  }

  @Override
  public void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try (scan) {
      while (!splits.isEmpty()) {
        splits.pop().whole.close();
      }
    }
  }
}
