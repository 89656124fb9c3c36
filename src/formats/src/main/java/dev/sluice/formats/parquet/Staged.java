package dev.sluice.formats.parquet;

import dev.hardwood.Validity;
import dev.hardwood.writer.ColumnBatch;
import dev.sluice.DataException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.parquet.Target.Part;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * A batch as the heap arrays that Hardwood encodes.
 *
 * <p>Each node is read at a list of positions, in which -1 is NULL. So dictionaries, runs, list
 * views and the elements that a NULL list hides all come down to choosing positions.
 */
final class Staged implements Consumer<ColumnBatch> {
  private final Target target;
  private final int rowCount;
  private final List<Consumer<ColumnBatch>> parts = new ArrayList<>();
  private long size;

  Staged(Batch batch, Target target) {
    this.target = target;
    this.rowCount = batch.rowCount();
    int[] rows = new int[rowCount];
    Arrays.setAll(rows, row -> row);
    for (int i = 0; i < target.columns().size(); i++) {
      Part column = target.columns().get(i);
      FieldVector vector = batch.rows().getVector(i);
      Values values = Layouts.of(vector, batch.dictionaries());
      try {
        add(column, values, rows);
      } catch (DataException e) {
        throw new DataException("column '" + column.column() + "' " + e.reason());
      } catch (IndexOutOfBoundsException e) {
        throw Layouts.malformed(vector, e);
      }
    }
  }

  int rowCount() {
    return rowCount;
  }

  /** About how many bytes the arrays take. */
  long size() {
    return size;
  }

  @Override
  public void accept(ColumnBatch out) {
    parts.forEach(part -> part.accept(out));
  }

  private void add(Part part, Values stored, int[] given) {
    Values values = Cells.plain(stored);
    int[] positions = locate(stored, given);
    Validity validity = validity(part, given, positions);
    switch (part.kind()) {
      case LEAF -> {
        LeafArrays arrays = new LeafArrays(values, positions);
        parts.add(arrays.stage(target.encodingSchema().getColumn(part.leaf()), validity));
        size += arrays.size();
      }
      case STRUCT -> {
        if (validity != null) {
          parts.add(out -> out.struct(part.path(), validity));
        }
        addMembers(part, values, positions);
      }
      case LIST, MAP -> addLists(part, (Values.Sequences) values, positions, validity);
    }
  }

  private void addMembers(Part part, Values structs, int[] positions) {
    for (int i = 0; i < part.children().size(); i++) {
      add(part.children().get(i), ((Values.Structs) structs).fields().get(i), positions);
    }
  }

  private void addLists(
      Part part, Values.Sequences lists, int[] positions, @Nullable Validity validity) {
    int[] offsets = new int[positions.length + 1];
    for (int i = 0; i < positions.length; i++) {
      long start = positions[i] < 0 ? 0 : lists.start(positions[i]);
      long end = positions[i] < 0 ? 0 : lists.end(positions[i]);
      Objects.checkFromToIndex(start, end, lists.items().length());
      offsets[i + 1] = Math.addExact(offsets[i], (int) (end - start));
    }
    int[] elements = new int[offsets[positions.length]];
    for (int i = 0; i < positions.length; i++) {
      for (int at = offsets[i]; at < offsets[i + 1]; at++) {
        elements[at] = (int) lists.start(positions[i]) + at - offsets[i];
      }
    }
    size += (long) offsets.length * Integer.BYTES;
    String path = part.path();
    if (part.kind() == Target.Kind.MAP) {
      parts.add(validity == null ? o -> o.map(path, offsets) : o -> o.map(path, offsets, validity));
      addMembers(part, lists.items(), elements);
    } else {
      parts.add(
          validity == null ? o -> o.list(path, offsets) : o -> o.list(path, offsets, validity));
      add(part.children().getFirst(), lists.items(), elements);
    }
  }

  /** Where the values at some positions are, behind any dictionaries and runs. */
  private static int[] locate(Values values, int[] given) {
    if (values instanceof Values.Masked && values.vector().getNullCount() == 0) {
      return given;
    }
    int[] positions = new int[given.length];
    for (int i = 0; i < given.length; i++) {
      positions[i] = given[i] < 0 ? -1 : Cells.locate(values, given[i]);
    }
    return positions;
  }

  /** Null for a required part, which may be absent only where its parent is. */
  private static @Nullable Validity validity(Part part, int[] given, int[] positions) {
    if (!part.field().isNullable()) {
      if (!Arrays.equals(given, positions)) {
        for (int i = 0; i < given.length; i++) {
          if (given[i] >= 0 && positions[i] < 0) {
            throw new DataException("holds a NULL where its schema allows none");
          }
        }
      }
      return null;
    }
    long[] words = new long[Math.ceilDiv(positions.length, Long.SIZE)];
    int any = 0;
    for (int i = 0; i < positions.length; i++) {
      words[i >>> 6] |= (long) (~positions[i] >>> 31) << i;
      any |= positions[i];
    }
    return any < 0 ? Validity.of(words) : Validity.NO_NULLS;
  }
}
