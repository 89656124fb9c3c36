package dev.sluice.formats.storage;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Sends each path to the storage that its scheme names. No module loads before it is needed. */
final class AnyStorage implements Storage {
  static final AnyStorage INSTANCE = new AnyStorage();

  private final Map<String, Storage> byScheme = new ConcurrentHashMap<>();

  private AnyStorage() {}

  private Storage of(String path) throws IOException {
    String scheme = StoragePaths.scheme(path);
    Storage storage =
        scheme.isEmpty()
            ? Storage.local()
            : byScheme.computeIfAbsent(scheme, name -> load(name).orElse(null));
    if (storage == null) {
      // The rest of a URL may hold a password or a signature.
      throw new StorageException(
          scheme + "://…",
          StoragePaths.isObject(path)
              ? "such paths need sluice-s3 on the class path"
              : "Sluice takes local paths and s3:// paths only");
    }
    return storage;
  }

  private static Optional<Storage> load(String scheme) {
    return ServiceLoader.load(Scheme.class, Scheme.class.getClassLoader()).stream()
        .flatMap(module -> module.get().storage(scheme).stream())
        .findFirst();
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    return of(path).isFolder(path);
  }

  @Override
  public Optional<InputFile> find(String path) throws IOException {
    return of(path).find(path);
  }

  @Override
  public Optional<InputFile> assume(String path, long size, Instant modified) throws IOException {
    return of(path).assume(path, size, modified);
  }

  @Override
  public List<InputFile> list(String folder, int depth) throws IOException {
    return of(folder).list(folder, depth);
  }

  @Override
  public List<InputFile> listStartingWith(String folder, String start) throws IOException {
    return of(folder).listStartingWith(folder, start);
  }

  @Override
  public OutputFile create(String path) throws IOException {
    return of(path).create(path);
  }

  @Override
  public OutputFile createNew(String path) throws IOException {
    return of(path).createNew(path);
  }

  @Override
  public void delete(String path) throws IOException {
    of(path).delete(path);
  }

  @Override
  public boolean isSameFile(String path, String other) throws IOException {
    Storage storage = of(path);
    return storage.equals(of(other)) && storage.isSameFile(path, other);
  }
}
