package dev.sluice.formats;

import org.jspecify.annotations.Nullable;

/**
 * A chunk would take far more memory than its bytes foretold, as where one long value fills a
 * column. Its reader drops what it has of the chunk, and reads its {@linkplain Chunk#part parts}.
 */
public final class OversizedChunkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int partCount;

  /** Asks for at least two parts, and no more than the chunk has rows. */
  public OversizedChunkException(int partCount) {
    super("the chunk must be read in " + partCount + " parts", null, true, false);
    this.partCount = partCount;
  }

  /** The parts of the chunk that threw this. */
  Scan partsOf(Chunk chunk) {
    return new Scan() {
      private int index;

      @Override
      public @Nullable Chunk next() {
        return index < partCount ? chunk.part(index++, partCount) : null;
      }
    };
  }
}
