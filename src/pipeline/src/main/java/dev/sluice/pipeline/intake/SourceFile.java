package dev.sluice.pipeline.intake;

import dev.sluice.delta.DataFile;
import dev.sluice.formats.storage.InputFile;

/**
 * A file of a stage's input.
 *
 * @param path relative to the source folder, or as the source table's log has it
 * @param modified in milliseconds since 1970
 * @param tag from a folder, its {@link InputFile#changeTag}; else empty
 * @param check from a folder, the CRC-32C of its bytes once it has been taken in; from a table, the
 *     id of its deletion vector; else empty
 */
public record SourceFile(String path, long size, long modified, String tag, String check) {
  static SourceFile of(DataFile file) {
    return new SourceFile(file.path(), file.size(), file.modified(), "", file.deletionId());
  }

  SourceFile withCheck(String known) {
    return new SourceFile(path, size, modified, tag, known);
  }

  /** Whether nothing but its bytes could tell a later listing of a file from this one. */
  boolean looksLike(SourceFile later) {
    return size == later.size
        && modified == later.modified
        && (tag.isEmpty() || tag.equals(later.tag));
  }
}
