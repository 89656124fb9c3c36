package dev.sluice.formats.storage;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A place that keeps files under paths. Implementations are safe to share between threads. */
public interface Storage {
  /** The machine's own file system. */
  static Storage local() {
    return LocalStorage.INSTANCE;
  }

  /**
   * The machine's own file system, and S3 for a path that starts with {@code s3://} if {@code
   * sluice-s3} is on the class path.
   */
  static Storage anywhere() {
    return AnyStorage.INSTANCE;
  }

  /** Whether the path names a folder. */
  boolean isFolder(String path) throws IOException;

  /** The file at the path, if there is one. Nothing is opened until it is read. */
  Optional<InputFile> find(String path) throws IOException;

  /**
   * A file that is known from a log or a listing, taken on trust if that saves a round trip.
   * Reading it fails if it is not there or has another size.
   */
  default Optional<InputFile> assume(String path, long size, Instant modified) throws IOException {
    return Optional.empty();
  }

  /** The files up to {@code depth} levels below a folder, ordered by path. */
  List<InputFile> list(String folder, int depth) throws IOException;

  /** As {@link #list} with a depth of 1, but it may leave out names that start otherwise. */
  default List<InputFile> listStartingWith(String folder, String start) throws IOException {
    return list(folder, 1);
  }

  /** Starts a file that appears at the path, replacing any other, only when it is published. */
  OutputFile create(String path) throws IOException;

  /**
   * Starts a file that replaces none, and makes its folders. Of several writers, one publishes it
   * and the others get a {@link java.nio.file.FileAlreadyExistsException}.
   */
  OutputFile createNew(String path) throws IOException;

  /** Deletes a file or an empty folder, if there is one. */
  void delete(String path) throws IOException;

  /** Whether both paths exist or would be created as the same file, through links too. */
  boolean isSameFile(String path, String other) throws IOException;
}
