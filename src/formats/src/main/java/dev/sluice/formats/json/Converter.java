package dev.sluice.formats.json;

import dev.sluice.DataException;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.ValueParser;
import dev.sluice.formats.text.VectorBuffers;
import dev.sluice.internal.Vectors;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Turns some cells of a block into a vector. A value that does not fit its column is a {@link
 * DataException}, whose row is the value's index among those asked for.
 */
final class Converter {
  private static final Cells ABSENT = new Cells("");

  private final byte[] bytes;
  private final BufferAllocator allocator;
  private final VectorBuffers buffers;

  Converter(byte[] bytes, VectorBuffers buffers, BufferAllocator allocator) {
    this.bytes = bytes;
    this.allocator = allocator;
    this.buffers = buffers;
  }

  /** A column of some records. */
  FieldVector convert(JsonColumn column, Cells records, int[] picked) {
    FieldVector vector = Vectors.create(column.field(), allocator);
    try {
      fillMember(vector, column, records, picked);
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw e;
    }
  }

  /** At most how many values, NULLs too, a member of {@code count} objects in a range becomes. */
  static long valueCount(JsonColumn column, Cells objects, int from, int to, long count) {
    if (column.children().isEmpty()) {
      return count;
    }
    Cells member = objects.members.getOrDefault(column.name(), ABSENT);
    return nestedCount(column, member, member.countBefore(from), member.countBefore(to), count);
  }

  private static long nestedCount(JsonColumn column, Cells cells, int from, int to, long count) {
    long total = count;
    for (JsonColumn child : column.children()) {
      if (column.field().getType() instanceof ArrowType.List) {
        int first = cells.elementsBefore(from);
        int end = cells.elementsBefore(to);
        total += end > first ? nestedCount(child, cells.elements(), first, end, end - first) : 0;
      } else {
        total += valueCount(child, cells, from, to, count);
      }
    }
    return total;
  }

  private void fillMember(FieldVector vector, JsonColumn column, Cells objects, int[] picked) {
    Cells member = objects.members.getOrDefault(column.name(), ABSENT);
    fill(vector, column, member, member.cellsIn(picked));
  }

  private void fill(FieldVector vector, JsonColumn column, Cells cells, int[] picked) {
    switch (column.field().getType()) {
      case ArrowType.Null _ -> {
        for (int i = 0; i < picked.length; i++) {
          if (!isNull(cells.start(picked[i]))) {
            throw misfit(column, cells.start(picked[i]), "null", i);
          }
        }
        vector.setValueCount(picked.length);
      }
      case ArrowType.Struct _ -> fillStruct(vector, column, cells, picked);
      case ArrowType.List _ -> fillList(vector, column, cells, picked);
      case ArrowType.Utf8 _ -> move(text(column, cells, picked), vector);
      default -> move(values(column, cells, picked), vector);
    }
  }

  private static void move(FieldVector from, FieldVector to) {
    try (from) {
      from.makeTransferPair(to).transfer();
    }
  }

  private boolean isNull(int start) {
    return start == Cells.MISSING || bytes[start] == 'n';
  }

  private FieldVector values(JsonColumn column, Cells cells, int[] picked) {
    ValueParser parser = new ValueParser(column.name(), column.reading());
    buffers.start(picked.length);
    long[] values = buffers.values();
    long[] highValues = buffers.highValues();
    for (int i = 0; i < picked.length; i++) {
      int start = cells.start(picked[i]);
      if (isNull(start)) {
        buffers.setNull(i);
        continue;
      }
      if (bytes[start] == '"') {
        parseString(column, parser, start, i);
      } else if (!parser.parse(bytes, start, Text.wordEnd(bytes, start))) {
        throw new DataException(parser.complaint(bytes, start, Text.end(bytes, start)), i);
      }
      values[i] = parser.value();
      highValues[i] = parser.highValue();
    }
    return buffers.toFixedWidth(column.field(), parser.bitWidth());
  }

  /** Only a type that the user gave makes a number of "12". */
  private void parseString(JsonColumn column, ValueParser parser, int start, int index) {
    Content content = Content.of(bytes, start);
    boolean mayBeQuoted =
        switch (column.field().getType().getTypeID()) {
          case Date, Time, Timestamp -> true;
          default -> column.reading().given() || content.isNotFinite();
        };
    if (!mayBeQuoted || !parser.parse(content.bytes(), content.from(), content.to())) {
      throw new DataException(
          parser.complaint(content.bytes(), content.from(), content.to()), index);
    }
  }

  /** Values as JSON, but strings as what they say unless the column is raw. */
  private FieldVector text(JsonColumn column, Cells cells, int[] picked) {
    buffers.start(picked.length);
    int[] offsets = buffers.offsets();
    byte[] out = buffers.text(bytes.length); // No value grows.
    boolean isRaw = column.field() instanceof RawJsonField;
    int filled = 0;
    for (int i = 0; i < picked.length; i++) {
      int start = cells.start(picked[i]);
      if (isNull(start)) {
        buffers.setNull(i);
      } else if (isRaw) {
        filled = Text.copyCompact(bytes, start, Text.end(bytes, start), out, filled);
      } else {
        int end = bytes[start] == '"' ? Text.plainEnd(bytes, start + 1) : start;
        if (bytes[end] == '"') {
          Text.copy(bytes, start + 1, out, filled, end - start - 1);
          filled += end - start - 1;
        } else {
          filled = appendRewritten(column, start, i, out, filled);
        }
      }
      offsets[i + 1] = filled;
    }
    return buffers.toText(column.field());
  }

  /** Appends a string that has escapes, or another value, and returns the index after it. */
  private int appendRewritten(JsonColumn column, int start, int index, byte[] out, int filled) {
    if (bytes[start] != '"') {
      return Text.copyCompact(bytes, start, Text.end(bytes, start), out, filled);
    }
    Content content = Content.of(bytes, start);
    if (!content.isUnicode()) {
      throw misfit(column, start, "Unicode text: it has half of a surrogate pair", index);
    }
    System.arraycopy(content.bytes(), content.from(), out, filled, content.to() - content.from());
    return filled + content.to() - content.from();
  }

  private void fillStruct(FieldVector vector, JsonColumn column, Cells cells, int[] picked) {
    load(vector, column, cells, picked, null);
    Set<String> known =
        column.children().stream().map(JsonColumn::name).collect(Collectors.toSet());
    cells.members.forEach(
        (key, member) -> {
          int[] unknown = known.contains(key) ? new int[0] : member.cellsIn(picked);
          for (int i = 0; i < unknown.length; i++) {
            if (member.start(unknown[i]) != Cells.MISSING) {
              throw misfit(column, cells.start(picked[i]), "an object with only its known keys", i);
            }
          }
        });
    for (int i = 0; i < column.children().size(); i++) {
      fillMember(vector.getChildrenFromFields().get(i), column.children().get(i), cells, picked);
    }
  }

  private void fillList(FieldVector vector, JsonColumn column, Cells cells, int[] picked) {
    int[] offsets = new int[picked.length + 1];
    for (int i = 0; i < picked.length; i++) {
      int cell = picked[i];
      int start = cells.start(cell);
      boolean isArray = !isNull(start) && bytes[start] == '[' && !cells.opaque;
      offsets[i + 1] =
          offsets[i] + (isArray ? cells.endElement(cell) - cells.firstElement(cell) : 0);
    }
    load(vector, column, cells, picked, offsets);
    int[] elements = new int[offsets[picked.length]];
    for (int i = 0; i < picked.length; i++) {
      for (int at = offsets[i]; at < offsets[i + 1]; at++) {
        elements[at] = cells.firstElement(picked[i]) + at - offsets[i];
      }
    }
    try {
      Cells all = elements.length == 0 ? ABSENT : cells.elements();
      fill(vector.getChildrenFromFields().getFirst(), column.children().getFirst(), all, elements);
    } catch (DataException e) {
      int list = 0;
      while (offsets[list + 1] <= e.rowIndex()) {
        list++;
      }
      throw new DataException(e.reason(), list);
    }
  }

  /** Gives a struct, or a list with these offsets, its own buffers. */
  private void load(
      FieldVector vector, JsonColumn column, Cells cells, int[] picked, int @Nullable [] offsets) {
    long size = Math.ceilDiv(picked.length, Byte.SIZE);
    try (ArrowBuf validity = allocator.buffer(size).setZero(0, size);
        ArrowBuf ends =
            allocator.buffer(offsets == null ? 0 : (long) offsets.length * Integer.BYTES)) {
      int nulls = 0;
      for (int i = 0; i < picked.length; i++) {
        int start = cells.start(picked[i]);
        if (isNull(start)) {
          nulls++;
        } else if (bytes[start] == (offsets == null ? '{' : '[') && !cells.opaque) {
          BitVectorHelper.setBit(validity, i);
        } else {
          throw misfit(column, start, offsets == null ? "an object with its keys" : "an array", i);
        }
      }
      for (int i = 0; offsets != null && i < offsets.length; i++) {
        ends.setInt((long) i * Integer.BYTES, offsets[i]);
      }
      vector.loadFieldBuffers(
          new ArrowFieldNode(picked.length, nulls),
          offsets == null ? List.of(validity) : List.of(validity, ends));
    }
  }

  private DataException misfit(JsonColumn column, int start, String expected, int index) {
    String value = ColumnProfile.quote(bytes, start, Text.end(bytes, start));
    return new DataException(
        "column \"" + column.name() + "\" holds " + value + ", which is not " + expected, index);
  }
}
