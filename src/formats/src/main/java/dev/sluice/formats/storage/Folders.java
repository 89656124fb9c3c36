package dev.sluice.formats.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes the names in local folders outlast a power cut. */
final class Folders {
  private Folders() {}

  /** Makes a folder and those above it, as far as they are missing. The path is absolute. */
  static void create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  static void sync(Path folder) {
    try (FileChannel names = FileChannel.open(folder)) {
      names.force(/* metaData= */ true);
    } catch (IOException _) {
      // Some file systems sync no folder, and Java does not tell that from any other failure.
    }
  }
}
