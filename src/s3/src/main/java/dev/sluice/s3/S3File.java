package dev.sluice.s3;

import dev.sluice.formats.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;

/** One version of an object. It holds no connection, so there is nothing to close. */
final class S3File implements InputFile {
  private final Version object;
  private final Blocks blocks;
  private final Reader reader = new Reader();

  S3File(Version object, Blocks blocks) {
    this.object = object;
    this.blocks = blocks;
  }

  @Override
  public String name() {
    return object.location().toString();
  }

  @Override
  public long size() {
    return object.size();
  }

  @Override
  public long knownSize() {
    return size();
  }

  /** In whole seconds, as some servers list a finer time than they tell of a single object. */
  @Override
  public Instant modified() {
    return object.modified().truncatedTo(ChronoUnit.SECONDS);
  }

  @Override
  public void read(long position, ByteBuffer target) throws IOException {
    reader.read(position, target);
  }

  @Override
  public void prefetch(long position, long length) {
    blocks.prefetch(object, position, length);
  }

  @Override
  public InputStream stream() {
    return new InputStream() {
      private final Reader own = new Reader();
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = (int) Math.min(length, size() - position);
        own.read(position, ByteBuffer.wrap(bytes, offset, count));
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.empty();
  }

  @Override
  public void close() {}

  /** Fetches ahead of reads that follow each other, and further the longer they have done so. */
  private final class Reader {
    private static final int GROWTH = 4;

    private long runStart;
    private long runEnd;
    private long fetchedTo;

    void read(long position, ByteBuffer target) throws IOException {
      fetchAhead(position, target.remaining());
      blocks.read(object, position, target);
    }

    private synchronized void fetchAhead(long position, int length) {
      if (position != runEnd) {
        runStart = position;
        fetchedTo = position;
      }
      runEnd = position + length;
      long window = Math.min(GROWTH * (position - runStart), Blocks.MAX_PREFETCH_BYTES);
      // Topping up only when half is used makes few long requests, not many short ones.
      if (window > 0 && fetchedTo - runEnd < window / 2) {
        long from = Math.max(position, fetchedTo);
        fetchedTo = Math.min(runEnd + window, from + Blocks.MAX_PREFETCH_BYTES);
        prefetch(from, fetchedTo - from);
      }
    }
  }

  @Override
  public String changeTag() {
    return Objects.requireNonNullElse(object.tag(), "").replace("\"", "");
  }
}
