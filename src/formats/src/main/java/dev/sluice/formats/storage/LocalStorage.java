package dev.sluice.formats.storage;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The machine's own file system. */
final class LocalStorage implements Storage {
  static final LocalStorage INSTANCE = new LocalStorage();

  private LocalStorage() {}

  @Override
  public boolean isFolder(String path) {
    return Files.isDirectory(Path.of(path));
  }

  @Override
  public Optional<InputFile> find(String path) throws IOException {
    Path file = Path.of(path);
    if (Files.notExists(file) || Files.isDirectory(file)) {
      return Optional.empty();
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    // A named pipe, as in <(command), can be read only once.
    return Optional.of(
        attributes.isRegularFile()
            ? new LocalFile(file, attributes)
            : new SpooledFile(path, new FileInputStream(path)));
  }

  @Override
  public List<InputFile> list(String folder, int depth) throws IOException {
    List<InputFile> files = new ArrayList<>();
    Files.walkFileTree(
        Path.of(folder),
        Set.of(FileVisitOption.FOLLOW_LINKS),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // A link that leads nowhere is listed, so that reading it fails rather than loses rows.
            if (attributes.isRegularFile() || attributes.isSymbolicLink()) {
              files.add(new LocalFile(file, attributes));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            // Another writer's draft may go between being listed and being looked at.
            if (e instanceof NoSuchFileException && !file.equals(Path.of(folder))) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    files.sort(Comparator.comparing(InputFile::name));
    return files;
  }

  @Override
  public OutputFile create(String path) throws IOException {
    Path file = Path.of(path);
    if (Files.isDirectory(file)) {
      throw new IOException(path + " is a folder; name a file to write");
    }
    if (Files.exists(file) && (!Files.isRegularFile(file) || isDescriptor(path))) {
      // A device, a pipe or a file that the shell has opened must not be renamed over.
      return new HeldOutput(new FileOutputStream(path, true), true);
    }
    Path target = resolved(path);
    if (!Files.isDirectory(target.resolveSibling("."))) {
      throw new NoSuchFileException(path, null, "its folder does not exist");
    }
    return new LocalOutput(path, target, /* exclusive= */ false);
  }

  @Override
  public OutputFile createNew(String path) throws IOException {
    Path target = Path.of(path).toAbsolutePath();
    Folders.create(Objects.requireNonNull(target.getParent()));
    return new LocalOutput(path, target, /* exclusive= */ true);
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(Path.of(path));
  }

  @Override
  public boolean isSameFile(String path, String other) throws IOException {
    if (!Files.exists(Path.of(path)) || !Files.exists(Path.of(other))) {
      return resolved(path).equals(resolved(other));
    }
    // Nothing is lost where two outputs are one device, such as /dev/null.
    boolean isDevice = Files.readAttributes(Path.of(path), BasicFileAttributes.class).isOther();
    return !isDevice && Files.isSameFile(Path.of(path), Path.of(other));
  }

  private static boolean isDescriptor(String path) {
    return path.startsWith("/dev/std") || path.startsWith("/dev/fd/");
  }

  /** Follows links as far as the path exists. */
  private static Path resolved(String path) throws IOException {
    return new File(path).getCanonicalFile().toPath();
  }
}
