package dev.sluice.pipeline.intake;

import dev.sluice.DataException;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;

/** Opens and checks the files that a {@link Landing} has listed, in any process. */
public final class SourceFolder {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Storage storage;
  private final String root;
  private final Map<String, SourceFile> checked = new HashMap<>();

  /** Takes what the files' paths are relative to, which ends in a slash. */
  public SourceFolder(Storage storage, String root) {
    this.storage = storage;
    this.root = root;
  }

  /** What the files' paths are relative to. */
  public String root() {
    return root;
  }

  SourceFile describe(InputFile file) throws IOException {
    return new SourceFile(
        file.name().substring(root.length()),
        file.size(),
        file.modified().toEpochMilli(),
        file.changeTag(),
        "");
  }

  /** Where a file is. */
  public String locate(SourceFile file) {
    return root + file.path();
  }

  /** A file, if the storage can {@linkplain Storage#assume assume} that it is as it was listed. */
  public Optional<InputFile> assume(SourceFile file) throws IOException {
    return storage.assume(locate(file), file.size(), Instant.ofEpochMilli(file.modified()));
  }

  /** A file, to be read. Whether it is still as it was listed shows when it is {@link #sealed}. */
  public InputFile open(SourceFile file) throws IOException {
    Optional<InputFile> assumed = assume(file);
    return assumed.isPresent() ? assumed.get() : find(file);
  }

  private InputFile find(SourceFile file) throws IOException {
    String path = locate(file);
    return storage.find(path).orElseThrow(() -> new NoSuchFileException(path));
  }

  /**
   * A listed file with its checksum, to be recorded once its rows have been read.
   *
   * @throws DataException if it is no longer as it was listed
   */
  public SourceFile sealed(SourceFile file) throws IOException {
    SourceFile sealed = withChecksum(file);
    try (InputFile now = find(file)) {
      if (!file.looksLike(describe(now))) {
        throw new DataException(
            now.name() + " changed while it was being read; run again when it is complete");
      }
    }
    return sealed;
  }

  SourceFile withChecksum(SourceFile file) throws IOException {
    SourceFile known = checked.get(file.path());
    if (known == null) {
      CRC32C sum = new CRC32C();
      byte[] buffer = new byte[(int) Math.min(file.size(), BUFFER_BYTES)];
      try (InputFile input = open(file);
          InputStream bytes = input.stream()) {
        for (int count; (count = bytes.read(buffer)) > 0; ) {
          sum.update(buffer, 0, count);
        }
      }
      known = file.withCheck(HexFormat.of().toHexDigits((int) sum.getValue()));
      checked.put(file.path(), known);
    }
    return known;
  }
}
