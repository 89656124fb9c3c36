package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** The messages of a stream, one after another. No length is trusted before its bytes are there. */
abstract class Messages implements Closeable {
  static final int CONTINUATION = -1;

  /** The next bytes, little-endian; fewer only where the input ends. */
  abstract ByteBuffer read(int length) throws IOException;

  /** The body of the message that {@link #next} gave. The caller closes it. */
  abstract ArrowBuf body(long length) throws IOException;

  /** How many bytes have been read. */
  abstract long position();

  /** Reads the schema, which comes first. */
  IpcSchema schema() throws IOException {
    Message first;
    try {
      first = next();
    } catch (RuntimeException e) {
      first = null;
    }
    if (first == null || first.headerType() != MessageHeader.Schema) {
      throw new DataException("it is not Arrow data, or is cut short: it has no schema");
    }
    var schema = new org.apache.arrow.flatbuf.Schema();
    first.header(schema);
    return IpcSchema.of(schema, first.version());
  }

  /** The next dictionary or batch, or null at the end. */
  @Nullable Message next() throws IOException {
    ByteBuffer prefix = read(Integer.BYTES);
    if (!prefix.hasRemaining()) {
      return null; // The end marker is optional.
    }
    int length = whole(prefix, Integer.BYTES).getInt();
    if (length == CONTINUATION) { // Writers before 0.15 left it out.
      length = whole(read(Integer.BYTES), Integer.BYTES).getInt();
    }
    Damage.unless(length >= 0, "a message has a negative length");
    if (length == 0) {
      Damage.unless(!read(1).hasRemaining(), "more follows its end; were two streams joined?");
      return null;
    }
    return Message.getRootAsMessage(whole(read(length), length));
  }

  private static ByteBuffer whole(ByteBuffer bytes, int length) {
    Damage.unless(bytes.remaining() == length, "it ends inside a message");
    return bytes;
  }

  @Override
  public void close() throws IOException {}
}
