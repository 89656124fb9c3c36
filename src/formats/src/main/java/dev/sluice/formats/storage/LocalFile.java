package dev.sluice.formats.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A regular file on this machine. */
final class LocalFile implements InputFile {
  private final Path path;
  private final BasicFileAttributes attributes;
  private @Nullable FileChannel channel;

  LocalFile(Path path, BasicFileAttributes attributes) {
    this.path = path;
    this.attributes = attributes;
  }

  /** Fills {@code target} from a position in a channel. */
  static void fill(FileChannel channel, long position, ByteBuffer target, String name)
      throws IOException {
    long offset = position - target.position();
    while (target.hasRemaining()) {
      if (channel.read(target, offset + target.position()) < 0) {
        throw new EOFException(name + " ends too soon; it may be cut off");
      }
    }
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long size() {
    return attributes.size();
  }

  @Override
  public long knownSize() {
    return size();
  }

  @Override
  public Instant modified() {
    return attributes.lastModifiedTime().toInstant();
  }

  /** No program can set this time, as {@code cp -p} and {@code rsync} set the other. */
  @Override
  public String changeTag() throws IOException {
    try {
      return Long.toString(((FileTime) Files.getAttribute(path, "unix:ctime")).toMillis());
    } catch (UnsupportedOperationException | NoSuchFileException _) {
      // A file that has gone since it was listed matters only to one who reads it.
      return "";
    }
  }

  @Override
  public void read(long position, ByteBuffer target) throws IOException {
    fill(channel(), position, target, name());
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      channel = FileChannel.open(path);
    }
    return channel;
  }

  @Override
  public InputStream stream() throws IOException {
    return new LocalStream(this, path);
  }

  @Override
  public void requireUnchanged() throws IOException {
    BasicFileAttributes now;
    try {
      now = Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException deleted) {
      return; // Its bytes last while it is open.
    }
    if (!Objects.equals(now.fileKey(), attributes.fileKey()) || now.size() > size()) {
      return;
    }
    if (now.size() < size()) {
      throw new StorageException(name(), "it was cut short while it was being read");
    }
    if (size() > 0 && !now.lastModifiedTime().equals(attributes.lastModifiedTime())) {
      throw new StorageException(name(), "it was changed while it was being read");
    }
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.of(path);
  }

  @Override
  public synchronized void close() throws IOException {
    FileChannel open = channel;
    channel = null;
    if (open != null) {
      open.close();
    }
  }
}
