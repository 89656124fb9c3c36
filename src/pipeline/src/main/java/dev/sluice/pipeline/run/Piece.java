package dev.sluice.pipeline.run;

import dev.sluice.formats.Chunk;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of a file that start within a range of its bytes, as {@link Chunk#size} counts them.
 *
 * @param to exclusive. The last piece's is the greatest long, so that it misses no chunk
 */
public record Piece(SourceFile file, long from, long to) {
  /** All of a file. */
  public static Piece whole(SourceFile file) {
    return new Piece(file, 0, Long.MAX_VALUE);
  }

  /** About how many bytes it has. */
  public long size() {
    return Math.min(to, file.size()) - from;
  }

  /** Takes over the whole file's source. */
  Source of(Source whole) {
    return new Source() {
      @Override
      public Schema schema() {
        return whole.schema();
      }

      @Override
      public List<String> paths() {
        return whole.paths();
      }

      @Override
      public long size() {
        return Piece.this.size();
      }

      @Override
      public Scan scan(boolean last) throws IOException {
        return new Within(whole.scan(last));
      }

      @Override
      public void close() throws IOException {
        whole.close();
      }
    };
  }

  private final class Within implements Scan {
    private final Scan whole;
    private long position;

    Within(Scan whole) {
      this.whole = whole;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
      for (Chunk chunk; position < to && (chunk = whole.next()) != null; ) {
        long start = position;
        position += chunk.size();
        if (start >= from) {
          return chunk;
        }
        chunk.close();
      }
      return null;
    }

    @Override
    public void close() throws IOException {
      whole.close();
    }
  }
}
