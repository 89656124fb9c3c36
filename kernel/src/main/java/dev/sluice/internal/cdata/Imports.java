package dev.sluice.internal.cdata;

import dev.sluice.DataException;
import dev.sluice.internal.Vectors;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Imports batches, and refuses those that the Arrow on the class path would misread. */
public final class Imports {
  private static volatile boolean honoursOffsets;

  private Imports() {}

  /** Releases a schema, and returns vectors for its columns. */
  public static VectorSchemaRoot emptyBatch(
      ArrowSchema schema, CDataDictionaryProvider dictionaries, BufferAllocator allocator) {
    return Vectors.create(Data.importSchema(allocator, schema, dictionaries, false), 0, allocator);
  }

  /** Moves an array into a batch. If that fails, the caller must release the array. */
  public static void load(
      ArrowArray array,
      VectorSchemaRoot batch,
      DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    if (!honoursOffsets && isSliced(array.snapshot())) {
      if (!importsSlice(allocator)) {
        throw new DataException(
            "the array is a slice, whose offset this version of Arrow Java ignores; use Arrow 20 or later, or export a copy of the slice");
      }
      honoursOffsets = true;
    }
    Data.importIntoVectorSchemaRoot(allocator, array, batch, dictionaries, false);
  }

  private static boolean isSliced(ArrowArray.Snapshot array) {
    boolean sliced = array.offset != 0 || isSliced(array.dictionary);
    for (long child = 0; !sliced && array.children != 0 && child < array.n_children; child++) {
      sliced = isSliced(MemoryUtil.getLong(array.children + child * Long.BYTES));
    }
    return sliced;
  }

  private static boolean isSliced(long address) {
    return address != 0 && isSliced(ArrowArray.wrap(address).snapshot());
  }

  /** Tries it, because a host that shades Arrow keeps no version number. */
  private static boolean importsSlice(BufferAllocator allocator) {
    try (IntVector whole = new IntVector("", allocator);
        IntVector slice = new IntVector("", allocator);
        ArrowArray array = ArrowArray.allocateNew(allocator)) {
      whole.allocateNew(2);
      whole.set(0, 0);
      whole.set(1, 1);
      whole.setValueCount(2);
      Data.exportVector(allocator, whole, null, array);
      ArrowArray.Snapshot second = array.snapshot();
      second.offset = 1;
      second.length = 1;
      array.save(second);
      Data.importIntoVector(allocator, array, slice, null, false);
      return slice.get(0) == 1;
    }
  }
}
