package dev.sluice.pipeline;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Optional;

/** The local storage, with a call before each change to it and after each file that appears. */
class WatchedStorage implements Storage {
  private final Storage local = Storage.local();
  private final Watcher watcher;

  interface Watcher {
    void at(String path) throws IOException;
  }

  WatchedStorage(Watcher watcher) {
    this.watcher = watcher;
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    return local.isFolder(path);
  }

  @Override
  public Optional<InputFile> find(String path) throws IOException {
    return local.find(path);
  }

  @Override
  public List<InputFile> list(String folder, int depth) throws IOException {
    return local.list(folder, depth);
  }

  @Override
  public OutputFile create(String path) throws IOException {
    watcher.at(path);
    return watched(local.create(path), path);
  }

  @Override
  public OutputFile createNew(String path) throws IOException {
    watcher.at(path);
    return watched(local.createNew(path), path);
  }

  private OutputFile watched(OutputFile file, String path) {
    return new OutputFile() {
      @Override
      public WritableByteChannel channel() {
        return file.channel();
      }

      @Override
      public void publish() throws IOException {
        watcher.at(path);
        file.publish();
        watcher.at(path);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public void delete(String path) throws IOException {
    watcher.at(path);
    local.delete(path);
  }

  @Override
  public boolean isSameFile(String path, String other) throws IOException {
    return local.isSameFile(path, other);
  }
}
