package dev.sluice.pipeline.intake;

import dev.sluice.formats.Format;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The files that were in a source folder at one moment. */
public final class Landing {
  private final Input.Folder folder;
  private final FileList listing;
  private final SourceFolder contents;
  private final List<SourceFile> files = new ArrayList<>();
  private final List<String> strangers = new ArrayList<>();
  private final Set<String> empty = new HashSet<>();

  /**
   * Lists a folder.
   *
   * @throws InvalidOptionException if there is none
   */
  public Landing(Storage storage, Input.Folder folder) throws IOException {
    this.folder = folder;
    listing = new FileList(storage, /* anyExtension= */ true);
    String path = folder.path();
    boolean isFolder = listing.namesFolder(path);
    InputFile single = isFolder ? null : storage.find(path).orElse(null);
    String root =
        single != null
            ? path.substring(0, path.lastIndexOf('/') + 1)
            : isFolder ? path + "/" : FileList.folderOf(path);
    if (!storage.isFolder(root)) {
      throw new InvalidOptionException(
          "the source folder " + root + " does not exist; --map-path FROM=TO can name another");
    }
    contents = new SourceFolder(storage, root);
    String glob = Objects.requireNonNullElse(folder.nameFilter(), "*");
    PathMatcher filter = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    for (InputFile file : single != null ? List.of(single) : listing.present(path)) {
      // A file with no bytes has no rows, and may be one that a writer has only just made.
      if (file.size() == 0) {
        empty.add(contents.describe(file).path());
      } else if (filter.matches(Path.of(file.name()).getFileName())) {
        add(file);
      }
    }
  }

  private void add(InputFile file) throws IOException {
    if (folder.format() != null || Format.ofPath(file.name()).isPresent()) {
      files.add(contents.describe(file));
    } else {
      strangers.add(file.name());
    }
  }

  /** The files, ordered by path. */
  public List<SourceFile> files() {
    return files;
  }

  /** Whether a file that was taken in is still there, but has lost all its bytes. */
  boolean isEmptied(SourceFile file) {
    return empty.contains(file.path());
  }

  /** Which files were passed over. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!strangers.isEmpty()) {
      notes.add(
          "left out %s%s, as the extension names no format and there is no cloudFiles.format"
              .formatted(strangers.getFirst(), andMore(strangers)));
    }
    notes.addAll(listing.notes());
    return notes;
  }

  static String andMore(List<?> items) {
    return items.size() == 1 ? "" : " and " + (items.size() - 1) + " more";
  }

  /** What opens the files. */
  public SourceFolder contents() {
    return contents;
  }
}
