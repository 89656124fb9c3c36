package dev.sluice.formats.storage;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/** Maps files into memory. */
public final class Mapping {
  private Mapping() {}

  /**
   * The whole file, read-only. It stays mapped while any slice of it is reachable, so no buffer can
   * outlive its memory. A file that is not local is first copied to a temporary one.
   */
  public static MemorySegment of(InputFile file) throws IOException {
    Optional<Path> path = file.localPath();
    if (path.isEmpty()) {
      try (InputFile copy = InputFile.spooled(file.name(), file.stream())) {
        return of(copy);
      }
    }
    try (FileChannel channel = FileChannel.open(path.get())) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
    }
  }
}
