package dev.sluice.formats.parquet;

import dev.hardwood.Validity;
import dev.hardwood.internal.writer.ColumnSource;
import dev.hardwood.internal.writer.RecordShredder;
import dev.sluice.DataException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.parquet.Target.Part;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * A batch as the heap arrays that Hardwood encodes.
 *
 * <p>Each node is read at a list of positions, in which -1 is NULL. So dictionaries, runs, list
 * views and the elements that a NULL list hides all come down to choosing positions.
 */
final class Staged {
  /** The objects around its arrays, which may be nearly empty. */
  private static final int SPARSE_LEAF_BYTES = 200;

  private final Target target;
  private final int rowCount;
  private final ColumnSource[] leaves;
  private final @Nullable Validity[] leafValidities;
  private final Map<Integer, SparseLeaf> sparseLeaves = new HashMap<>();
  private final Map<String, Validity> groupValidities = new HashMap<>();
  private final Map<String, int[]> listOffsets = new HashMap<>();
  private long size;

  Staged(Batch batch, Target target) {
    this.target = target;
    this.rowCount = batch.rowCount();
    this.leaves = new ColumnSource[target.encodingSchema().getColumnCount()];
    this.leafValidities = new Validity[leaves.length];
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

  /** Tells a shredder how the batch nests, and returns its leaves. */
  ColumnSource[] bindTo(RecordShredder shredder) {
    ColumnSource[] full = leaves.clone();
    sparseLeaves.forEach((leaf, sparse) -> full[leaf] = sparse.expand());
    shredder.bind(full, leafValidities, groupValidities, groupValidities, listOffsets);
    return full;
  }

  private void add(Part part, Values stored, int[] given) {
    Values values = Cells.plain(stored);
    int[] positions = Positions.locate(stored, given);
    Validity validity = validity(part, given, positions);
    if (validity != null && part.kind() != Target.Kind.LEAF) {
      groupValidities.put(part.path(), validity);
    }
    switch (part.kind()) {
      case LEAF -> addLeaf(part.leaf(), values, positions, validity);
      case STRUCT -> addMembers(part, values, positions);
      case LIST, MAP -> addLists(part, (Values.Sequences) values, positions);
    }
  }

  private void addLeaf(int leaf, Values values, int[] positions, @Nullable Validity validity) {
    int[] slots = validity == null ? null : SparseLeaf.slotsOf(positions);
    LeafArrays arrays =
        new LeafArrays(values, slots == null ? positions : Entries.take(positions, slots));
    leaves[leaf] = arrays.stage(target.encodingSchema().getColumn(leaf));
    leafValidities[leaf] = validity;
    size += arrays.size();
    if (slots != null) {
      sparseLeaves.put(leaf, new SparseLeaf(leaves[leaf], slots, positions.length));
      size +=
          SPARSE_LEAF_BYTES + positions.length / Byte.SIZE + (long) Integer.BYTES * slots.length;
    }
  }

  private void addMembers(Part part, Values structs, int[] positions) {
    for (int i = 0; i < part.children().size(); i++) {
      add(part.children().get(i), ((Values.Structs) structs).fields().get(i), positions);
    }
  }

  private void addLists(Part part, Values.Sequences lists, int[] positions) {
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
    listOffsets.put(part.path(), offsets);
    if (part.kind() == Target.Kind.MAP) {

      addMembers(part, lists.items(), elements);
    } else {

      add(part.children().getFirst(), lists.items(), elements);
    }
  }

  /** Null if no value is NULL. A required part may be absent only where its parent is. */
  private static @Nullable Validity validity(Part part, int[] given, int[] positions) {
    int signs = 0;
    for (int position : positions) {
      signs |= position;
    }
    if (signs >= 0) {
      return null;
    }
    if (!part.field().isNullable()) {
      for (int i = 0; i < given.length; i++) {
        if (given[i] >= 0 && positions[i] < 0) {
          throw new DataException("holds a NULL where its schema allows none");
        }
      }
      return null;
    }
    long[] words = new long[Math.ceilDiv(positions.length, Long.SIZE)];
    Arrays.fill(words, -1);
    for (int i = 0; i < positions.length; i++) {
      words[i >>> 6] ^= (long) (positions[i] >>> 31) << i;
    }
    return Validity.of(words);
  }
}
