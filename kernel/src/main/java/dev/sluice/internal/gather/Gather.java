package dev.sluice.internal.gather;

import dev.sluice.internal.Vectors;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * Copies the picked rows of a batch into empty vectors of the same fields. Closing it frees what no
 * vector has taken, so a failure leaves nothing allocated.
 */
public final class Gather implements AutoCloseable {
  final Buffers buffers;
  final Workers workers;
  final boolean mayShare;
  final UsedDictionaries usedDictionaries = new UsedDictionaries();

  private final List<Values> columns = new ArrayList<>();
  private final int rowCount;
  private @Nullable FlatGather begun;

  /**
   * Prepares the gather of a batch.
   *
   * @param dictionaries if given, the gathered indices are checked against them
   * @param mayShare whether the output may retain the input's buffers
   */
  public Gather(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator,
      Workers workers,
      boolean mayShare) {
    this.workers = workers;
    this.mayShare = mayShare;
    buffers = new Buffers(allocator);
    rowCount = batch.getRowCount();
    for (FieldVector source : batch.getFieldVectors()) {
      Layouts.checkLength(source, rowCount);
      columns.add(dictionaries == null ? Layouts.stored(source) : Layouts.of(source, dictionaries));
    }
  }

  /** Whether a batch of this many rows gains from {@link #alongWith}. */
  public static boolean gainsFromFusing(int rowCount) {
    return FlatGather.canFuse(rowCount);
  }

  /**
   * Runs a selection, and copies what it can of each morsel while that is in the cache.
   *
   * @param selectors gives each thread something that selects a morsel into {@code bitmap}
   */
  public void alongWith(long[] bitmap, Supplier<IntConsumer> selectors) {
    FlatGather flats = new FlatGather(rowCount, buffers, workers);
    columns.forEach(column -> Level.flat(column, flats));
    begun = flats;
    flats.fuse(bitmap, selectors, mayShare);
  }

  /**
   * Gathers the rows of a bitmap, which must be that of {@link #alongWith} if that was called.
   *
   * @param noNulls the columns that have no NULL in those rows
   * @param dictionaries takes the values in use of the batch's dictionaries, unless they are shared
   */
  public void into(
      long[] bitmap,
      IntPredicate noNulls,
      List<FieldVector> targets,
      DictionaryProvider dictionaries) {
    Level level = new Level(this, new Picks(bitmap, rowCount), begun);
    List<Output> outputs = new ArrayList<>(columns.size());
    for (Values column : columns) {
      outputs.add(level.add(column, noNulls.test(outputs.size())));
    }
    level.run();
    usedDictionaries
        .gather(workers, level::gatherChild)
        .forEach(
            (id, values) -> {
              FieldVector target = dictionaries.lookup(id).getVector();
              target.clear(); // A stream fills it again, and views would keep their old buffers.
              values.loadInto(target);
            });
    for (int i = 0; i < targets.size(); i++) {
      outputs.get(i).loadInto(targets.get(i));
    }
  }

  @Override
  public void close() {
    buffers.close();
  }

  /** Makes {@code target} hold all of {@code source}, copying as little as it can. */
  public static void share(FieldVector target, FieldVector source, BufferAllocator allocator) {
    try (Buffers buffers = new Buffers(allocator)) {
      shared(source, buffers).loadInto(target);
    }
  }

  private static Output shared(FieldVector source, Buffers buffers) {
    Output output = new Output(source.getValueCount());
    boolean views = Vectors.storage(source) instanceof BaseVariableWidthViewVector;
    for (ArrowBuf buffer : source.getFieldBuffers()) {
      output.buffers.add(views ? buffers.shareWritten(buffer) : buffers.share(buffer));
    }
    source.getChildrenFromFields().forEach(child -> output.children.add(shared(child, buffers)));
    return output;
  }
}
