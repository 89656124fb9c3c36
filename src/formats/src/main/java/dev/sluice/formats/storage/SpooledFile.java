package dev.sluice.formats.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream that can be read again, because what has been read of it is kept in a file. */
final class SpooledFile implements InputFile {
  private static final Cleaner CLEANER = Cleaner.create();

  private final String name;
  private final InputStream source;
  private final Instant opened = Instant.now();
  private @Nullable TemporaryFile spool;
  private long spooled;
  private boolean ended;

  SpooledFile(String name, InputStream source) {
    this.name = name;
    this.source = source;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public synchronized long size() throws IOException {
    if (!ended) {
      new Replay(spooled, true).transferTo(OutputStream.nullOutputStream());
    }
    return spooled;
  }

  @Override
  public long knownSize() {
    return -1;
  }

  @Override
  public Instant modified() {
    return opened;
  }

  @Override
  public void read(long position, ByteBuffer target) throws IOException {
    LocalFile.fill(whole().channel(), position, target, name);
  }

  @Override
  public InputStream stream() {
    return new Replay(0, true);
  }

  @Override
  public InputStream lastStream() {
    return new Replay(0, false);
  }

  @Override
  public Optional<Path> localPath() throws IOException {
    return Optional.of(whole().path());
  }

  /** Keeps the spool, which is the only copy, until this object is collected or the JVM ends. */
  @Override
  public void close() {}

  private TemporaryFile whole() throws IOException {
    size();
    return spool();
  }

  private synchronized TemporaryFile spool() throws IOException {
    if (spool == null) {
      TemporaryFile file = TemporaryFile.scratch();
      CLEANER.register(this, () -> discard(file));
      spool = file;
    }
    return spool;
  }

  private static void discard(TemporaryFile file) {
    try {
      file.close();
    } catch (IOException e) {
      file.path().toFile().deleteOnExit();
    }
  }

  private synchronized int readAt(long position, byte[] bytes, int offset, int length, boolean keep)
      throws IOException {
    if (position < spooled) {
      return spool().channel().read(ByteBuffer.wrap(bytes, offset, length), position);
    }
    int count = ended ? -1 : source.read(bytes, offset, length);
    if (count < 0) {
      ended = true;
    } else if (keep) {
      spool().append(ByteBuffer.wrap(bytes, offset, count));
      spooled += count;
    }
    return count;
  }

  /** Reads the spool, then goes on with the source. */
  private final class Replay extends InputStream {
    private final boolean keep;
    private long position;

    Replay(long position, boolean keep) {
      this.position = position;
      this.keep = keep;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = length == 0 ? 0 : readAt(position, bytes, offset, length, keep);
      position += Math.max(count, 0);
      return count;
    }
  }
}
