package dev.sluice.formats.input;

import dev.sluice.DataException;
import dev.sluice.formats.Format;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.formats.storage.StorageException;
import dev.sluice.formats.storage.StoragePaths;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** Finds the files that a path, a folder or a glob stands for. */
public final class FileList {
  /** The folder that makes its parent a Delta table. */
  public static final String DELTA_LOG = "_delta_log";

  /** Ends the name of each file that Sluice writes for a Delta table. */
  public static final String DELTA_FILE_SUFFIX = ".sluice.snappy.parquet";

  private static final String WILDCARDS = "*?[{";

  private final Storage storage;
  private final boolean anyExtension;
  private final List<String> notes = new ArrayList<>();

  /** With {@code anyExtension}, a folder's files are taken even if no format goes by their name. */
  public FileList(Storage storage, boolean anyExtension) {
    this.storage = storage;
    this.anyExtension = anyExtension;
  }

  /** At least one file. A path that exists is taken as it stands, wildcards or not. */
  public List<InputFile> expand(String input) throws IOException {
    if (namesFolder(input)) {
      return inFolder(input);
    }
    Optional<InputFile> file = storage.find(input);
    if (file.isPresent()) {
      return List.of(file.get());
    }
    List<InputFile> matches = matching(input);
    if (matches.isEmpty()) {
      throw new NoSuchFileException(
          input, null, firstWildcard(input) < 0 ? "no such file" : "no file matches");
    }
    return matches;
  }

  /**
   * Whether a path is a folder. In S3 it may be an object too, which is a marker if it is empty.
   *
   * @throws InvalidOptionException if either could be meant
   */
  public boolean namesFolder(String path) throws IOException {
    if (!storage.isFolder(path)) {
      return false;
    }
    try {
      if (storage.find(path).filter(object -> object.knownSize() > 0).isPresent()) {
        throw new InvalidOptionException(
            "%s is both an object and a folder; rename one, or give the folder's files as %<s/**"
                .formatted(path));
      }
    } catch (StorageException _) {
      // A policy may grant the keys below a folder, and not its own.
    }
    return true;
  }

  /** The files in a folder, or that a glob matches, whatever their names end in. May be none. */
  public List<InputFile> present(String input) throws IOException {
    return storage.isFolder(input)
        ? visibleFiles(input, storage.list(input, Integer.MAX_VALUE), _ -> true)
        : matching(input);
  }

  /** The part of a glob that comes before its wildcards and names a folder. */
  public static String folderOf(String glob) {
    int wildcard = firstWildcard(glob);
    return wildcard < 0 ? glob : glob.substring(0, glob.lastIndexOf('/', wildcard) + 1);
  }

  /** Whether a path is the folder of a Delta table. */
  public static boolean isDeltaTable(Storage storage, String path) throws IOException {
    return storage.isFolder(StoragePaths.child(path, DELTA_LOG));
  }

  /** Which files were passed over. */
  public List<String> notes() {
    return notes;
  }

  private List<InputFile> inFolder(String folder) throws IOException {
    List<InputFile> files = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (InputFile file :
        visibleFiles(folder, storage.list(folder, Integer.MAX_VALUE), _ -> true)) {
      if (anyExtension || Format.ofPath(file.name()).isPresent()) {
        files.add(file);
      } else {
        others.add(file.name());
      }
    }
    refuseCompressedData(others, files);
    if (files.isEmpty()) {
      String hint = others.isEmpty() ? "" : " whose extension names a format; give one with --from";
      throw new IOException(folder + " holds no files" + hint);
    }
    noteLeftOut(others, "the extension names no format");
    return files;
  }

  /** To pass such a file over would lose its rows, unless it lies unpacked beside itself. */
  private static void refuseCompressedData(List<String> others, List<InputFile> files) {
    Set<String> read = files.stream().map(InputFile::name).collect(Collectors.toSet());
    for (String name : others) {
      if (Format.unpacked(name)
          .filter(inner -> Format.ofPath(inner).isPresent() && !read.contains(inner))
          .isPresent()) {
        throw new DataException(
            name
                + " is compressed in a way that is not read; unpack it, or name the others with a glob");
      }
    }
  }

  private void noteLeftOut(List<String> names, String reason) {
    if (!names.isEmpty()) {
      String more = names.size() == 1 ? "" : " and " + (names.size() - 1) + " more";
      notes.add("left out " + names.getFirst() + more + ", as " + reason);
    }
  }

  /**
   * Writers such as Spark keep markers, logs and unfinished files under names with . or _ first.
   */
  private List<InputFile> visibleFiles(String folder, List<InputFile> listed, PathMatcher wanted)
      throws IOException {
    List<InputFile> files = new ArrayList<>();
    List<String> likeData = new ArrayList<>();
    for (InputFile file : listed) {
      boolean hidden = false;
      Path path = Path.of(folder).relativize(Path.of(file.name()));
      for (Path part : path) {
        String name = part.toString();
        if (!hidden && name.equals(DELTA_LOG)) {
          throw partOfTable(file.name().substring(0, file.name().lastIndexOf(DELTA_LOG)));
        }
        hidden |= name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
      }
      if (!wanted.matches(path)) {
        continue;
      }
      if (!hidden) {
        files.add(file);
      } else if (path.toString().matches("([^._][^/]*/)*_[^/]*")
          && Format.ofPath(file.name()).isPresent()) {
        likeData.add(file.name());
      }
    }
    noteLeftOut(likeData, "the name starts with _; name it by itself to read it");
    refuseFilesOfTables(folder, files);
    return files;
  }

  /** Only the log tells a table's rows from those that were deleted, or never committed. */
  private void refuseFilesOfTables(String folder, List<InputFile> files) throws IOException {
    if (files.stream().anyMatch(file -> file.name().endsWith(".parquet"))) {
      String abovePartitions =
          StoragePaths.child(folder.isEmpty() ? "." : folder, "")
              .replaceFirst("([^/]*=[^/]*/)+$", "");
      String table = abovePartitions.isEmpty() ? "./" : abovePartitions;
      if (isDeltaTable(storage, table)) {
        throw partOfTable(table);
      }
    }
    for (InputFile file : files) {
      if (file.name().endsWith(DELTA_FILE_SUFFIX)) {
        throw new DataException(
            file.name()
                + " is part of a Delta table, or of a write to one that did not finish."
                + " Name the table's folder, or repeat that write");
      }
    }
  }

  private static InvalidOptionException partOfTable(String table) {
    return new InvalidOptionException(
        table + " is a Delta table, and can be read only as one, by itself");
  }

  private List<InputFile> matching(String glob) throws IOException {
    int wildcard = firstWildcard(glob);
    int start = glob.lastIndexOf('/', wildcard) + 1;
    String folder = glob.substring(0, start);
    if (wildcard < 0 || !storage.isFolder(folder)) {
      return List.of();
    }
    String pattern = glob.substring(start);
    PathMatcher matcher;
    try {
      // As in a shell, **/ also stands for no folder at all.
      matcher = FileSystems.getDefault().getPathMatcher("glob:" + pattern.replace("**/", "{**/,}"));
    } catch (PatternSyntaxException e) {
      throw new InvalidOptionException(
          glob + " is no file, and no valid glob: " + e.getDescription());
    }
    int depth = pattern.contains("**") ? Integer.MAX_VALUE : Path.of(pattern).getNameCount();
    // A backslash in the pattern is no part of any name.
    String literal = glob.substring(start, wildcard).replaceFirst("\\\\.*", "");
    return visibleFiles(
        folder,
        depth == 1 ? storage.listStartingWith(folder, literal) : storage.list(folder, depth),
        matcher);
  }

  private static int firstWildcard(String path) {
    for (int at = 0; at < path.length(); at++) {
      if (WILDCARDS.indexOf(path.charAt(at)) >= 0) {
        return at;
      }
    }
    return -1;
  }
}
