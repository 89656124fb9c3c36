package dev.sluice.formats.ipc;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/** Batches that wait in a temporary file. */
final class HeldBatches implements Closeable {
  /** Takes over a batch. */
  @FunctionalInterface
  interface Receiver {
    void take(ArrowRecordBatch batch) throws IOException;
  }

  private @Nullable FileChannel file;

  void add(ArrowRecordBatch batch) throws IOException {
    if (file == null) {
      file =
          FileChannel.open(Files.createTempFile("sluice-", ".held"), READ, WRITE, DELETE_ON_CLOSE);
    }
    MessageSerializer.serialize(new WriteChannel(file), batch);
  }

  void replay(BufferAllocator allocator, Receiver receiver) throws IOException {
    if (file != null) {
      ReadChannel in = new ReadChannel(file.position(0));
      while (file.position() < file.size()) {
        receiver.take(MessageSerializer.deserializeRecordBatch(in, allocator));
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
