package dev.sluice.formats;

import dev.sluice.formats.Sink.Encoded;
import dev.sluice.internal.TextBuffer;
import java.io.IOException;
import java.util.function.Function;

/**
 * Rows as text. Dictionaries, runs and views let a small batch stand for gigabytes of it, so only
 * the first piece is encoded ahead of its turn.
 */
public final class EncodedText implements Encoded {
  private static final int PIECE_BYTES = 60 << 20;

  /** Appends a row of one batch. */
  public interface RowWriter {
    void write(int row, TextBuffer text);
  }

  private final Batch batch;
  private final RowWriter writer;
  private final Function<TextBuffer, Encoded> output;
  private final TextBuffer text = new TextBuffer();
  private int row;

  private EncodedText(Batch batch, RowWriter writer, Function<TextBuffer, Encoded> output) {
    this.batch = batch;
    this.writer = writer;
    this.output = output;
  }

  /**
   * Takes over the batch, even if it throws.
   *
   * @param output readies some whole rows for writing
   */
  public static Encoded of(
      Batch batch, Function<Batch, RowWriter> writer, Function<TextBuffer, Encoded> output) {
    boolean keepsBatch = false;
    try {
      var rows = new EncodedText(batch, writer.apply(batch), output);
      keepsBatch = rows.encodePiece();
      return keepsBatch ? rows : output.apply(rows.text);
    } finally {
      if (!keepsBatch) {
        batch.close();
      }
    }
  }

  /** Returns whether rows remain. */
  private boolean encodePiece() {
    text.clear();
    int end = batch.rowCount();
    while (row < end && text.length() < PIECE_BYTES) {
      writer.write(row++, text);
    }
    return row < end;
  }

  @Override
  public long size() {
    return text.array().length;
  }

  @Override
  public void write() throws IOException {
    while (text.length() > 0) {
      try (Encoded piece = output.apply(text)) {
        piece.write();
      }
      encodePiece();
    }
  }

  @Override
  public void close() {
    batch.close();
  }
}
