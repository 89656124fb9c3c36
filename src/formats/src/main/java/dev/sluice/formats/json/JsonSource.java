package dev.sluice.formats.json;

import dev.sluice.DataException;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.TextBlocks;
import dev.sluice.formats.text.TextInput;
import dev.sluice.formats.text.VectorBuffers;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects, one after another or in one array; the first byte, not the name, tells which. The
 * columns are guessed from the first block, until the file is read in full.
 */
public final class JsonSource implements Source {
  private final InputFile file;
  private final ReadOptions options;
  private final List<Field> commonTypes;
  private final BufferAllocator allocator;
  private JsonTable table;

  /** Reads the start of a file. Closing the source closes the file. */
  public JsonSource(InputFile file, ReadOptions options, BufferAllocator allocator)
      throws IOException {
    this(file, options, List.of(), allocator);
  }

  /**
   * Reads one of a table's files.
   *
   * @param commonTypes for some of its keys. Unlike types in the options, JSON output ignores them.
   */
  public JsonSource(
      InputFile file, ReadOptions options, List<Field> commonTypes, BufferAllocator allocator)
      throws IOException {
    this.commonTypes = commonTypes;
    this.file = file;
    this.options = options;
    this.allocator = allocator;
    this.table =
        new JsonTable(file.name(), framing(file, options), Map.of(), false, options, commonTypes);
    try (Blocks blocks = new Blocks(false);
        JsonChunk first = Objects.requireNonNull(blocks.next())) {
      if (first.records().count() == 0 && first.fault() != null) {
        // Else a step would be refused for naming a column of a file that seems to have none.
        throw new DataException(first.place(0) + ": " + first.records().fault());
      }
      adopt(Shape.ofColumns(first.records()), first.isLast() || first.fault() != null);
    }
  }

  private static Framing framing(InputFile file, ReadOptions options) throws IOException {
    try (InputStream text = TextInput.open(file, options.encoding(), false)) {
      int first = text.read();
      while (Text.isSpace((byte) first)) {
        first = text.read();
      }
      return first == '[' ? Framing.ARRAY : Framing.SEQUENCE;
    }
  }

  private void adopt(Map<String, Shape> shapes, boolean complete) {
    table = new JsonTable(file.name(), table.framing(), shapes, complete, options, commonTypes);
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public List<String> paths() {
    return List.of(file.name());
  }

  @Override
  public long size() {
    return file.knownSize();
  }

  @Override
  public Scan scan(boolean last) throws IOException {
    return new Blocks(last);
  }

  @Override
  public boolean isText() {
    return true;
  }

  @Override
  public boolean isTypeGuessed(int column) {
    return table.isTypeGuessed(column);
  }

  @Override
  public boolean mayGainColumns() {
    return !table.isComplete();
  }

  @Override
  public void infer(Workforce workforce) throws IOException {
    if (!table.isComplete()) {
      Survey survey = new Survey();
      workforce.run(new Blocks(false), survey);
      adopt(survey.total, true);
    }
  }

  @Override
  public boolean keepsText(int column) {
    return true;
  }

  @Override
  public List<String> notes(List<Integer> tested) {
    List<String> notes = new ArrayList<>();
    for (int index : tested) {
      JsonColumn column = table.column(index);
      String remark =
          column.reading().isText() && !column.reading().given() && table.shape(index).isMixed()
              ? "is text, because its values are of several kinds"
              : column.reading().remark();
      if (remark != null) {
        notes.add("column \"" + column.name() + "\" " + remark);
      }
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class Blocks implements Scan {
    private final TextBlocks blocks;
    private final Queue<VectorBuffers> spareBuffers = new ConcurrentLinkedQueue<>();
    private boolean started;

    Blocks(boolean last) throws IOException {
      blocks = new TextBlocks(TextInput.open(file, options.encoding(), last), table.framing());
    }

    @Override
    public @Nullable JsonChunk next() throws IOException {
      TextBlock block = blocks.next();
      boolean first = !started;
      started = true;
      return block == null ? null : new JsonChunk(table, block, first, spareBuffers, allocator);
    }

    @Override
    public void close() throws IOException {
      blocks.close();
    }
  }

  private static final class Survey implements Workforce.Work<Survey.Part> {
    record Part(Map<String, Shape> shapes, boolean faulty) {}

    private final Map<String, Shape> total = new LinkedHashMap<>();

    @Override
    public Part process(Chunk chunk) {
      return new Part(Shape.ofColumns(((JsonChunk) chunk).records()), chunk.fault() != null);
    }

    @Override
    public boolean accept(Part part) {
      Shape.addAll(total, part.shapes);
      if (total.size() > Records.MAX_COLUMNS) {
        throw Records.tooManyColumns();
      }
      return !part.faulty;
    }
  }
}
