package dev.sluice.delta;

import dev.sluice.formats.Sink.Encoded;
import java.io.IOException;
import java.util.List;

/** The shares of one batch that go to different places. */
record Parts(List<Encoded> parts) implements Encoded {
  @Override
  public long size() {
    return parts.stream().mapToLong(Encoded::size).sum();
  }

  @Override
  public void write() throws IOException {
    for (Encoded part : parts) {
      part.write();
    }
  }

  @Override
  public void close() {
    parts.forEach(Encoded::close);
  }
}
