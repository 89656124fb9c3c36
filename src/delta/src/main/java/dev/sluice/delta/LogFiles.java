package dev.sluice.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.storage.Lookahead;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Delta Kernel's file access, over a {@link Storage}. Kernel parses paths as Hadoop does, which
 * trips over some characters, so it knows every table by the name {@link #ROOT}.
 *
 * @param checkpoint where the one Parquet file that Kernel may write goes
 * @param listed the remote commits and checkpoints that a listing gave, which need no look-up
 */
record LogFiles(
    Storage storage,
    String table,
    @Nullable WritableByteChannel checkpoint,
    Map<String, dev.sluice.formats.storage.InputFile> listed)
    implements FileIO {
  static final String ROOT = "sluice:/table";

  private static final String LOCAL = "file:";

  /** Kernel reads commits one by one, from the newest. These many are asked for at once. */
  private static final int COMMITS_AHEAD = 128;

  LogFiles(Storage storage, String table, @Nullable WritableByteChannel checkpoint) {
    this(storage, table, checkpoint, new ConcurrentHashMap<>());
  }

  /** The storage's path for one of Kernel's. */
  String locate(String path) {
    if (path.startsWith(ROOT)) {
      return table + path.substring(ROOT.length());
    }
    return path.startsWith(LOCAL) ? path.replaceFirst(LOCAL + "/+", "/") : path;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    String folder = path.substring(0, path.lastIndexOf('/'));
    if (!storage.isFolder(locate(folder))) {
      throw new FileNotFoundException(locate(folder));
    }
    List<FileStatus> found = new ArrayList<>();
    for (var file : storage.list(locate(folder), 1)) {
      String name = folder + file.name().substring(file.name().lastIndexOf('/'));
      if (name.compareTo(path) >= 0) {
        found.add(FileStatus.of(name, file.size(), file.modified().toEpochMilli()));
        if (file.localPath().isEmpty() && (name.endsWith(".json") || name.endsWith(".parquet"))) {
          listed.put(name, file);
        }
      }
    }
    found.reversed().stream()
        .map(status -> listed.get(status.getPath()))
        .filter(Objects::nonNull)
        .limit(COMMITS_AHEAD)
        .forEach(Lookahead::expect);
    return Utils.toCloseableIterator(found.iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    if (checkpoint != null) {
      // Kernel asks before the checkpoint is published, and makes no use of the answer.
      return FileStatus.of(path);
    }
    var file = find(path);
    return FileStatus.of(path, file.size(), file.modified().toEpochMilli());
  }

  dev.sluice.formats.storage.InputFile find(String path) throws IOException {
    var known = listed.get(path);
    if (known != null) {
      return known;
    }
    String located = locate(path);
    return storage.find(located).orElseThrow(() -> new FileNotFoundException(located));
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** A storage makes folders as files need them. */
  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public boolean delete(String path) throws IOException {
    storage.delete(locate(path));
    return true;
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw new UnsupportedOperationException("only tables that a catalog manages copy commits");
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return find(path).size();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new Reading(find(path));
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public PositionOutputStream create(boolean putIfAbsent) {
        if (checkpoint == null) {
          throw new IllegalStateException("Delta Kernel writes no Parquet but checkpoints");
        }
        return new Writing(checkpoint);
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
          throws IOException {
        try (lines;
            var file = overwrite ? storage.create(locate(path)) : storage.createNew(locate(path))) {
          Writer text = new OutputStreamWriter(Channels.newOutputStream(file.channel()), UTF_8);
          while (lines.hasNext()) {
            text.append(lines.next()).append('\n');
          }
          text.flush();
          file.publish();
        }
      }
    };
  }

  private static final class Reading extends SeekableInputStream {
    private final dev.sluice.formats.storage.InputFile file;
    private long position;

    Reading(dev.sluice.formats.storage.InputFile file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long to) {
      position = to;
    }

    @Override
    public void readFully(byte[] bytes, int offset, int length) throws IOException {
      file.read(position, ByteBuffer.wrap(bytes, offset, length));
      position += length;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = Math.clamp(file.size() - position, 0, length);
      readFully(bytes, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  private static final class Writing extends PositionOutputStream {
    private final OutputStream out;
    private long position;

    Writing(WritableByteChannel channel) {
      out = new BufferedOutputStream(Channels.newOutputStream(channel));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int oneByte) throws IOException {
      out.write(oneByte);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
