package dev.sluice.pipeline.intake;

import dev.sluice.DataException;
import dev.sluice.formats.Format;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;

/** The files that were in a source folder at one moment. */
public final class Landing {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Storage storage;
  private final Input.Folder folder;
  private final String root;
  private final List<SourceFile> files = new ArrayList<>();
  private final List<String> strangers = new ArrayList<>();
  private final Map<String, SourceFile> checked = new HashMap<>();

  /**
   * Lists a folder.
   *
   * @throws InvalidOptionException if there is none
   */
  public Landing(Storage storage, Input.Folder folder) throws IOException {
    this.storage = storage;
    this.folder = folder;
    String path = folder.path();
    InputFile single = storage.find(path).orElse(null);
    root =
        single != null
            ? path.substring(0, path.lastIndexOf('/') + 1)
            : storage.isFolder(path) ? path + "/" : FileList.folderOf(path);
    if (!storage.isFolder(root)) {
      throw new InvalidOptionException(
          "the source folder " + root + " does not exist; --map-path FROM=TO can name another");
    }
    String glob = Objects.requireNonNullElse(folder.nameFilter(), "*");
    PathMatcher filter = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    for (InputFile file :
        single != null ? List.of(single) : new FileList(storage, true).present(path)) {
      // A file with no bytes has no rows, and may be one that a writer has only just made.
      if (file.size() > 0 && filter.matches(Path.of(file.name()).getFileName())) {
        add(file);
      }
    }
  }

  private void add(InputFile file) throws IOException {
    if (folder.format() != null || Format.ofPath(file.name()).isPresent()) {
      files.add(describe(file));
    } else {
      strangers.add(file.name());
    }
  }

  private SourceFile describe(InputFile file) throws IOException {
    return new SourceFile(
        file.name().substring(root.length()), file.size(), file.modified().toEpochMilli(), "");
  }

  /** The files, ordered by path. */
  public List<SourceFile> files() {
    return files;
  }

  /** Which files were passed over. */
  public List<String> notes() {
    if (strangers.isEmpty()) {
      return List.of();
    }
    return List.of(
        "left out %s%s, as the extension names no format and there is no cloudFiles.format"
            .formatted(strangers.getFirst(), andMore(strangers)));
  }

  static String andMore(List<?> items) {
    return items.size() == 1 ? "" : " and " + (items.size() - 1) + " more";
  }

  /** Where a file is. */
  public String locate(SourceFile file) {
    return root + file.path();
  }

  /** A file, to be read. */
  public InputFile open(SourceFile file) throws IOException {
    String path = locate(file);
    return storage.find(path).orElseThrow(() -> new NoSuchFileException(path));
  }

  /** Whether a file that was taken in is still there, but has lost all its bytes. */
  boolean isEmptied(SourceFile file) throws IOException {
    InputFile found = storage.find(locate(file)).orElse(null);
    return found != null && found.size() == 0;
  }

  /**
   * A listed file with its checksum, to be recorded once its rows have been read.
   *
   * @throws DataException if it is no longer as it was listed
   */
  public SourceFile sealed(SourceFile file) throws IOException {
    SourceFile sealed = withChecksum(file);
    try (InputFile now = open(file)) {
      if (!describe(now).equals(file)) {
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
      String check = HexFormat.of().toHexDigits((int) sum.getValue());
      known = new SourceFile(file.path(), file.size(), file.modified(), check);
      checked.put(file.path(), known);
    }
    return known;
  }
}
