package dev.sluice.formats.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A hidden file that is deleted when it is closed, or when the JVM ends first, as on Ctrl-C. */
public final class TemporaryFile implements Closeable {
  private static final String FOLDER_PROPERTY = "java.io.tmpdir";
  private static final Set<Path> LIVE = new HashSet<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(TemporaryFile::deleteAll, "sluice-cleanup"));
  }

  private final Path path;
  private final FileChannel channel;
  private final boolean isScratch;

  TemporaryFile(Path folder, FileAttribute<?>... attributes) throws IOException {
    this(folder, false, attributes);
  }

  private TemporaryFile(Path folder, boolean isScratch, FileAttribute<?>... attributes)
      throws IOException {
    this.isScratch = isScratch;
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
    Path folder = Path.of(System.getProperty(FOLDER_PROPERTY));
    try {
      return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
          ? new TemporaryFile(
              folder,
              true,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          : new TemporaryFile(folder, true);
    } catch (FileSystemException e) {
      throw unwritable(e);
    }
  }

  private static StorageException unwritable(IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "it does not exist";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException e -> e.getReason();
          default -> cause.getMessage();
        };
    StorageException failure =
        new StorageException(
            System.getProperty(FOLDER_PROPERTY),
            "cannot write to this temporary folder (%s); set %s to one that has room"
                .formatted(reason, FOLDER_PROPERTY));
    failure.initCause(cause);
    return failure;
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
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    } catch (IOException e) {
      throw isScratch ? unwritable(e) : e;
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
