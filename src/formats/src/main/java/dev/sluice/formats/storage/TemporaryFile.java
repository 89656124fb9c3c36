package dev.sluice.formats.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A hidden file that is deleted when it is closed, or when the JVM ends first, as on Ctrl-C. */
public final class TemporaryFile implements Closeable {
  private static final Set<Path> LIVE = new HashSet<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(TemporaryFile::deleteAll, "sluice-cleanup"));
  }

  private final Path path;
  private final FileChannel channel;

  TemporaryFile(Path folder, FileAttribute<?>... attributes) throws IOException {
    path =
        folder.resolve(
            ".sluice-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    synchronized (LIVE) {
      if (exiting) {
        throw new IOException("the program is ending");
      }
      channel = FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), attributes);
      LIVE.add(path);
    }
  }

  /** A file in the system's temporary folder that only its owner can read. */
  public static TemporaryFile scratch() throws IOException {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
        ? new TemporaryFile(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
        : new TemporaryFile(folder);
  }

  /** Where it lies. */
  public Path path() {
    return path;
  }

  FileChannel channel() {
    return channel;
  }

  /** Adds all of the bytes. */
  public void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(path);
    } finally {
      synchronized (LIVE) {
        LIVE.remove(path);
      }
    }
  }

  private static void deleteAll() {
    synchronized (LIVE) {
      exiting = true;
      LIVE.forEach(path -> path.toFile().delete());
    }
  }
}
