package dev.sluice.formats.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.DataException;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Mapping;
import dev.sluice.internal.Vectors;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/** An Arrow IPC file or stream. Its first bytes, not its name, tell which. */
public final class IpcSource implements Source {
  private final InputFile file;
  private final BufferAllocator allocator;
  private final boolean piped;
  private final IpcSchema schema;
  private final MapDictionaryProvider dictionaryTypes = new MapDictionaryProvider();

  /** Reads the schema. Closing the source closes the file. */
  public IpcSource(InputFile file, BufferAllocator allocator) throws IOException {
    this.file = file;
    this.allocator = allocator;
    this.piped = file.knownSize() < 0 && !needsFooter(file);
    try (Messages messages = messages(false)) {
      this.schema = messages.schema();
      Vectors.create(schema.schema(), 0, allocator).close(); // Arrow checks types only here.
      for (IpcSchema.Encoded each : schema.dictionaries().values()) {
        dictionaryTypes.put(
            new Dictionary(Vectors.create(each.values(), allocator), each.encoding()));
      }
    } catch (RuntimeException e) {
      throw inFile(e);
    }
  }

  private static boolean needsFooter(InputFile file) throws IOException {
    try (InputStream in = file.stream()) {
      byte[] start = in.readNBytes(MappedMessages.MAGIC.length());
      return MappedMessages.MAGIC.equals(new String(start, US_ASCII));
    }
  }

  private Messages messages(boolean last) throws IOException {
    return piped
        ? new PipedMessages(last ? file.lastStream() : file.stream(), allocator)
        : new MappedMessages(Mapping.of(file), allocator);
  }

  private RuntimeException inFile(RuntimeException failure) {
    return Damage.from(failure) instanceof DataException damage
        ? new DataException(file.name() + ": " + damage.reason())
        : failure;
  }

  @Override
  public Schema schema() {
    return schema.schema();
  }

  @Override
  public DictionaryProvider dictionaries() {
    return dictionaryTypes;
  }

  @Override
  public List<String> paths() {
    return List.of(file.name());
  }

  @Override
  public long size() {
    return piped ? -1 : file.knownSize();
  }

  @Override
  public Scan scan(boolean last) throws IOException {
    try {
      Messages messages = messages(last);
      return new IpcScan(file.name(), messages, messages.schema(), allocator);
    } catch (RuntimeException e) {
      throw inFile(e);
    }
  }

  @Override
  public void close() throws IOException {
    dictionaryTypes.close();
    file.close();
  }
}
