package dev.sluice.formats.csv;

import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Scan;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.TextBlocks;
import dev.sluice.formats.text.TextInput;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** One pass over a CSV file, and what its chunks share. */
final class CsvScan implements Scan {
  private final String name;
  private final Layout layout;
  private final ReadOptions options;
  private final List<CsvColumn> columns;
  private final Findings findings;
  private final BufferAllocator allocator;
  private final @Nullable BlankTail tail;
  private final TextBlocks blocks;
  private final Queue<CellConverter> idle = new ConcurrentLinkedQueue<>();

  CsvScan(
      InputFile file,
      boolean last,
      Layout layout,
      ReadOptions options,
      List<CsvColumn> columns,
      Findings findings,
      BufferAllocator allocator)
      throws IOException {
    this.name = file.name();
    this.layout = layout;
    this.options = options;
    this.columns = columns;
    this.findings = findings;
    this.allocator = allocator;
    TextInput input = TextInput.open(file, options.encoding(), last);
    try {
      input.skipNBytes(layout.bytesBefore());
    } catch (IOException e) {
      input.close();
      throw e;
    }
    tail = options.autoLoader() ? null : input.passThrough(text -> new BlankTail(text, layout));
    blocks = new TextBlocks(input, new RecordBoundary(layout.dialect()), layout.linesBefore());
  }

  @Override
  public @Nullable CsvChunk next() throws IOException {
    TextBlock block = blocks.next();
    return block == null ? null : new CsvChunk(this, block);
  }

  String name() {
    return name;
  }

  Layout layout() {
    return layout;
  }

  List<CsvColumn> columns() {
    return columns;
  }

  /** Known once the last chunk has been given out. */
  long blankRowsAtEnd() {
    return tail == null ? 0 : tail.rowsAtEnd();
  }

  Findings findings() {
    return findings;
  }

  BufferAllocator allocator() {
    return allocator;
  }

  CellConverter borrowConverter() {
    CellConverter converter = idle.poll();
    return converter != null
        ? converter
        : new CellConverter(new CsvRows(layout, options), options, findings, allocator);
  }

  void giveBack(CellConverter converter) {
    idle.add(converter);
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }
}
