package dev.sluice.formats;

import dev.sluice.Selection;
import dev.sluice.formats.storage.OutputFile;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** A format's sink together with the file that it fills, and gzip between them if it is wanted. */
final class FileSink implements Sink {
  private final OutputFile file;
  private final @Nullable GzipChannel gzip;
  private final Sink sink;

  private FileSink(OutputFile file, @Nullable GzipChannel gzip, Sink sink) {
    this.file = file;
    this.gzip = gzip;
    this.sink = sink;
  }

  /** Takes over the file, even if it throws. */
  static Sink open(OutputFile file, Format format, boolean zipped, Output.Layout layout)
      throws IOException {
    try {
      if (zipped && !format.isText()) {
        throw new InvalidOptionException("only text formats can be written as .gz");
      }
      GzipChannel gzip = zipped ? new GzipChannel(file.channel()) : null;
      WritableByteChannel channel = gzip != null ? gzip : file.channel();
      return new FileSink(
          file,
          gzip,
          format.create(
              channel, layout.schema(), layout.dictionaries(), layout.style(), layout.allocator()));
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public Encoded encode(Batch batch) throws IOException {
    return zipped(sink.encode(batch));
  }

  @Override
  public @Nullable Encoded copy(Chunk chunk, Selection rows) throws IOException {
    Encoded copied = sink.copy(chunk, rows);
    return copied == null ? null : zipped(copied);
  }

  private Encoded zipped(Encoded encoded) throws IOException {
    return gzip != null && encoded instanceof EncodedBytes bytes
        ? bytes.compressedBy(gzip)
        : encoded;
  }

  @Override
  public void finish() throws IOException {
    sink.finish();
    if (gzip != null) {
      gzip.finish();
    }
    file.finish();
  }

  @Override
  public void publish() throws IOException {
    file.publish();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      sink.close();
    }
  }
}
