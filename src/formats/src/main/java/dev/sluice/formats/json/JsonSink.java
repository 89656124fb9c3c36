package dev.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.EncodedBytes;
import dev.sluice.formats.EncodedText;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Sink;
import dev.sluice.internal.CellWriter;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Writes an object per row and a line per object, in UTF-8. JSON records are copied as typed. */
public final class JsonSink implements Sink {
  /** How the objects are put together. */
  public enum Form {
    /** JSON Lines: {@code .jsonl}. */
    LINES("", "\n"),
    /** One array: {@code .json}. */
    ARRAY(",\n", "");

    private final String before;
    private final String after;

    Form(String before, String after) {
      this.before = before;
      this.after = after;
    }
  }

  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final WritableByteChannel channel;
  private final Form form;
  private final byte[] before;
  private final byte[] after;

  /** For each column, what leads up to its value. */
  private final byte[][] keys;

  private boolean started;

  /** Encoded records, at the start of an array. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Lines(byte[] bytes, int length) {}

  /** Refuses columns that JSON cannot tell apart. Leaves the channel open at the end. */
  public JsonSink(WritableByteChannel channel, Schema schema, Form form) {
    this.channel = channel;
    this.form = form;
    this.before = form.before.getBytes(UTF_8);
    this.after = form.after.getBytes(UTF_8);
    requireDistinctNames(schema.getFields(), true);
    this.keys = new byte[schema.getFields().size()][];
    for (int i = 0; i < keys.length; i++) {
      char[] name = JsonStringEncoder.getInstance().quoteAsString(name(schema.getFields().get(i)));
      keys[i] = ((i == 0 ? "\"" : ",\"") + new String(name) + "\":").getBytes(UTF_8);
    }
  }

  private static String name(Field field) {
    return Objects.requireNonNullElse(field.getName(), "");
  }

  private static void requireDistinctNames(List<Field> fields, boolean areKeys) {
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      if (areKeys && !seen.add(name(field))) {
        throw new InvalidOptionException(
            "JSON cannot hold two values named \"%s\" in one object; leave them out with --select"
                .formatted(name(field)));
      }
      requireDistinctNames(field.getChildren(), field.getType() instanceof ArrowType.Struct);
    }
  }

  @Override
  public @Nullable Encoded copy(Chunk chunk, Selection rows) {
    return chunk instanceof JsonChunk json && json.isVerbatim()
        ? encoded(json.records().copy(json.inBlock(rows.toIndices()), before, after))
        : null;
  }

  @Override
  public Encoded encode(Batch batch) {
    return EncodedText.of(
        batch, this::rowWriter, text -> encoded(new Lines(text.array(), text.length())));
  }

  private EncodedText.RowWriter rowWriter(Batch batch) {
    CellWriter[] writers = new CellWriter[keys.length];
    Arrays.setAll(
        writers,
        i -> {
          FieldVector vector = batch.rows().getVector(i);
          return vector.getField() instanceof RawJsonField
              ? CellWriter.of(vector, batch.dictionaries())
              : CellWriter.json(vector, batch.dictionaries());
        });
    return (row, text) -> {
      text.append(before, 0, before.length);
      text.append('{');
      for (int column = 0; column < writers.length; column++) {
        text.append(keys[column], 0, keys[column].length);
        if (!writers[column].write(row, text)) {
          text.append(NULL, 0, NULL.length);
        }
      }
      text.append('}');
      text.append(after, 0, after.length);
    };
  }

  private Encoded encoded(Lines lines) {
    return new Encoded() {
      @Override
      public long size() {
        return lines.bytes.length;
      }

      @Override
      public void write() throws IOException {
        // Only in their turn do records learn that they come first, and need no comma.
        if (form == Form.ARRAY && !started) {
          lines.bytes[0] = '[';
          started = true;
        }
        new EncodedBytes(channel, lines.bytes, lines.length).write();
      }
    };
  }

  @Override
  public void finish() throws IOException {
    if (form == Form.ARRAY) {
      byte[] end = (started ? "\n]\n" : "[]\n").getBytes(UTF_8);
      new EncodedBytes(channel, end, end.length).write();
    }
  }
}
