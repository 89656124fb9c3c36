package dev.sluice.formats.ipc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.DataException;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.jspecify.annotations.Nullable;

/** A mapped stream, or a mapped file in its footer's order: all dictionaries, then the batches. */
final class MappedMessages extends Messages {
  static final String MAGIC = "ARROW1";

  /** How much is unloaded at once, and how far behind the reading that stays. */
  private static final long SWEEP_BYTES = 64 << 20;

  private final Mapping file;
  private final BufferAllocator allocator;
  private final @Nullable Footer footer;
  private int block;
  private long position;
  private long consumed;
  private long swept;

  MappedMessages(Mapping file, BufferAllocator allocator) throws IOException {
    this.file = file;
    this.allocator = allocator;
    if (has("FEA1", 0)) {
      throw new DataException("Feather version 1 is not Arrow IPC; save it again as version 2");
    }
    this.footer = has(MAGIC, 0) ? readFooter() : null;
  }

  private Footer readFooter() throws IOException {
    long end = file.size() - MAGIC.length() - Integer.BYTES;
    Damage.unless(end > MAGIC.length() && has(MAGIC, end + Integer.BYTES), "it has no footer");
    int length = bytes(end, Integer.BYTES).getInt();
    Damage.unless(length > 0 && length < end, "its footer claims a false length");
    return Footer.getRootAsFooter(bytes(end - length, length));
  }

  private boolean has(String text, long at) throws IOException {
    return at + text.length() <= file.size()
        && text.equals(new String(file.slice(at, text.length()).toArray(JAVA_BYTE), US_ASCII));
  }

  private ByteBuffer bytes(long at, long length) throws IOException {
    return file.slice(at, length).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  IpcSchema schema() throws IOException {
    return footer == null ? super.schema() : IpcSchema.of(footer.schema(), footer.version());
  }

  @Override
  @Nullable Message next() throws IOException {
    if (footer == null) {
      return super.next();
    }
    int batch = block - footer.dictionariesLength();
    if (batch >= footer.recordBatchesLength()) {
      return null;
    }
    Block place = batch < 0 ? footer.dictionaries(block) : footer.recordBatches(batch);
    block++;
    position = place.offset();
    Message message = super.next();
    Damage.unless(message != null, "its footer points at no message");
    position = place.offset() + place.metaDataLength();
    return message;
  }

  @Override
  ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = bytes(position, Math.min(length, file.size() - position));
    position += bytes.remaining();
    consumed += bytes.remaining();
    return bytes;
  }

  @Override
  ArrowBuf body(long length) throws IOException {
    Damage.unless(length >= 0 && length <= file.size() - position, "it ends inside a batch");
    // The system maps a page's neighbours with it, some of which an earlier batch had unloaded.
    for (; position - swept >= 2 * SWEEP_BYTES; swept += SWEEP_BYTES) {
      file.unload(swept, SWEEP_BYTES);
    }
    MemorySegment body = file.slice(position, length);
    position += length;
    consumed += length;
    if (length == 0) {
      return allocator.getEmpty();
    }
    if (body.isMapped()) {
      return allocator.wrapForeignAllocation(new Pages(body));
    }
    ArrowBuf copy = allocator.buffer(length);
    copy.setBytes(0, body.asByteBuffer());
    return copy.slice(0, length);
  }

  @Override
  long position() {
    return consumed;
  }

  /** The mapping lasts until it is collected, which may be many files later. */
  @Override
  public void close() throws IOException {
    file.unload(swept, file.size() - swept);
    file.requireUnchanged();
  }

  /** Keeps the file mapped for as long as Arrow has a buffer in it. */
  private static final class Pages extends ForeignAllocation {
    /** Below this, the system call costs more than the pages are worth. */
    private static final long WORTH_UNLOADING = 1 << 18;

    private final MemorySegment body;

    Pages(MemorySegment body) {
      super(body.byteSize(), body.address());
      this.body = body;
    }

    @Override
    protected void release0() {
      if (body.byteSize() >= WORTH_UNLOADING) {
        body.unload(); // So that the process does not appear to grow with the file.
      }
    }
  }
}
