package dev.sluice.formats.storage;

import java.nio.file.FileSystemException;

/** A storage failed, which says nothing about the file's content. */
public final class StorageException extends FileSystemException {
  private static final long serialVersionUID = 1;

  /** The message is the path and the reason. */
  public StorageException(String path, String reason) {
    super(path, null, reason);
  }
}
