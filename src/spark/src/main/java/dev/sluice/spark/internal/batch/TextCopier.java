package dev.sluice.spark.internal.batch;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/** Copies text or bytes from Spark's vectors to Arrow's. A Parquet dictionary stays one. */
final class TextCopier implements AutoCloseable {
  private final BaseVariableWidthVector values;
  private final IntVector codes;
  private int[] offsets = {};

  TextCopier(BaseVariableWidthVector values, MapDictionaryProvider dictionaries) {
    this.values = values;
    var index = new ArrowType.Int(Integer.SIZE, true);
    var encoding = new DictionaryEncoding(dictionaries.getDictionaryIds().size(), false, index);
    dictionaries.put(new Dictionary(values, encoding));
    codes =
        new IntVector(
            values.getName(), new FieldType(true, index, encoding), values.getAllocator());
  }

  FieldVector copy(ColumnVector source, LiveRows live) {
    if (offsets.length <= live.total()) {
      offsets = new int[live.total() + 1];
    }
    while (values.getValueCapacity() < live.total()) {
      values.reallocValidityAndOffsetBuffers();
    }
    if (live.areDense() && source instanceof WritableColumnVector stored) {
      if (stored.hasDictionary() && copyEncoded(stored, live)) {
        return codes;
      }
      if (!stored.hasDictionary() && copyWhole(stored, live)) {
        return finish(live.total());
      }
    }
    int next = 0;
    for (int row : live.present(source, values)) {
      Arrays.fill(offsets, next + 1, row + 1, offsets[next]);
      put(row, source, row);
      next = row + 1;
    }
    Arrays.fill(offsets, next + 1, live.total() + 1, offsets[next]);
    return finish(live.total());
  }

  /** Spark's readers lay the cells end to end, as Arrow does, though nothing says they must. */
  private boolean copyWhole(WritableColumnVector source, LiveRows live) {
    int end = 0;
    for (int row = 0; row < live.total(); row++) {
      if (!source.isNullAt(row)) {
        if (source.getArrayOffset(row) != end) {
          return false;
        }
        end += source.getArrayLength(row);
      }
      offsets[row + 1] = end;
    }
    reserve(end);
    Segments.of(values.getDataBuffer())
        .copyFrom(MemorySegment.ofBuffer(source.arrayData().getByteBuffer(0, end)));
    live.copyValidity(source, values);
    return true;
  }

  /**
   * Spark gives out the ids but not the dictionary, so each value is read through a row that has
   * it. Returns false if there may be more values than live rows.
   */
  private boolean copyEncoded(WritableColumnVector source, LiveRows live) {
    int[] ids = source.getDictionaryIds().getInts(0, live.total());
    int greatest = 0;
    for (int id : ids) {
      greatest = Math.max(greatest, id);
    }
    if (greatest >= live.count()) {
      return false;
    }
    int[] rowWithId = new int[greatest + 1];
    Arrays.fill(rowWithId, -1);
    boolean hasNull = source.hasNull();
    for (int row = 0; row < ids.length; row++) {
      if (!hasNull || !source.isNullAt(row)) {
        rowWithId[ids[row]] = row;
      }
    }
    for (int id = 0; id <= greatest; id++) {
      if (rowWithId[id] < 0) {
        offsets[id + 1] = offsets[id];
      } else {
        put(id, source, rowWithId[id]);
      }
    }
    Segments.of(values.getValidityBuffer()).fill((byte) -1);
    finish(greatest + 1);
    codes.setValueCount(ids.length);
    live.copyValidity(source, codes);
    MemorySegment.copy(
        ids, 0, Segments.of(codes.getDataBuffer()), JAVA_INT_UNALIGNED, 0, ids.length);
    return true;
  }

  private void put(int slot, ColumnVector source, int row) {
    UTF8String cell =
        source.dataType() instanceof BinaryType
            ? UTF8String.fromBytes(source.getBinary(row))
            : source.getUTF8String(row);
    offsets[slot + 1] = Math.addExact(offsets[slot], cell.numBytes());
    reserve(offsets[slot + 1]);
    cell.writeToMemory(null, values.getDataBuffer().memoryAddress() + offsets[slot]);
  }

  private void reserve(int bytes) {
    while (values.getDataBuffer().capacity() < bytes) {
      values.reallocDataBuffer();
    }
  }

  private FieldVector finish(int count) {
    MemorySegment.copy(
        offsets, 0, Segments.of(values.getOffsetBuffer()), JAVA_INT_UNALIGNED, 0, count + 1);
    values.setLastSet(count - 1);
    values.setValueCount(count);
    return values;
  }

  @Override
  public void close() {
    codes.close();
  }
}
