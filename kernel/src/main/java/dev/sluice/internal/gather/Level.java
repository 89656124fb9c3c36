package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Gathers all vectors that have the same rows picked: the columns of a batch, with the fields of
 * their structs. The items of a list have picks of their own, and so are another level.
 *
 * <p>The flat buffers come first, then a pass of work that threads share, such as packing bits, and
 * last what needs the results of those.
 */
final class Level {
  final Picks picks;
  final Buffers buffers;
  final Workers workers;
  final boolean mayShare;
  final Pass pass;

  private final Gather gather;
  private final FlatGather flats;
  private final boolean slices;
  private final List<Runnable> deliveries = new ArrayList<>();
  private final List<Runnable> afterwards = new ArrayList<>();

  /** Goes on with the flats that were begun for these picks, if any. */
  Level(Gather gather, Picks picks, @Nullable FlatGather begun) {
    this.picks = picks;
    buffers = gather.buffers;
    workers = gather.workers;
    mayShare = gather.mayShare;
    slices = mayShare && picks.count() > 0 && picks.isOneRun();
    flats = begun != null && !slices ? begun : new FlatGather(picks.rowCount(), buffers, workers);
    pass = new Pass(picks);
    this.gather = gather;
  }

  /** The flat of a vector's own values, if it has one. */
  static @Nullable Flat flat(Values values, FlatGather flats) {
    Supplier<Flat> maker =
        switch (values) {
          case Values.Fixed fixed ->
              () -> fixed(fixed.vector(), fixed.data(), fixed.width(), flats);
          case Values.Encoded encoded -> () -> CodeCheck.flat(encoded, flats);
          case Values.Bytes bytes -> () -> new BytesFlat(bytes, flats);
          case Values.Views views -> () -> ViewGather.flat(views, flats);
          case Values.Lists lists ->
              () -> new OffsetFlat(lists.vector(), lists.offsets(), lists.items().length(), flats);
          case Values.Unions unions -> () -> fixed(unions.vector(), unions.types(), 1, flats);
          default -> null;
        };
    return maker == null ? null : flats.flatOf(values, maker);
  }

  private static Flat fixed(FieldVector vector, MemorySegment data, int width, FlatGather flats) {
    return new FixedFlat(
        vector,
        width,
        flats,
        (rows, target) -> FixedGather.copy(rows.source(data, width, 0), width, rows, target));
  }

  /**
   * Plans the gather of one vector. Its output is complete once {@link #run} returns.
   *
   * @param noNulls whether the picked rows are known not to be NULL
   */
  Output add(Values values, boolean noNulls) {
    Output output = new Output(picks.count());
    FieldVector vector = values.vector();
    if (values instanceof Values.Masked || values instanceof Values.Encoded) {
      addBits(vector, vector.getValidityBuffer(), noNulls, output);
    }
    if (!slices || !Slices.add(values, this, output)) {
      deliver(flat(values, flats), output);
    }
    switch (values) {
      case Values.Booleans _ -> addBits(vector, vector.getDataBuffer(), false, output);
      case Values.Encoded encoded when !mayShare -> gather.usedDictionaries.add(encoded, output);
      case Values.Views views -> ViewGather.plan(views, this, output);
      case Values.Sequences lists -> ListGather.plan(lists, this, output);
      case Values.Structs structs ->
          structs.fields().forEach(field -> output.children.add(add(field, false)));
      case Values.Unions unions -> UnionGather.plan(unions, this, output);
      case Values.Runs runs -> RunGather.plan(runs, this, output);
      case Values.Fixed _, Values.Bytes _, Values.Nulls _, Values.Encoded _ -> {}
    }
    return output;
  }

  /** Gathers only the offsets of strings. */
  void addOffsets(Values.Bytes column, Output output) {
    long limit = column.data().byteSize();
    deliver(
        flats.flatOf(column, () -> new OffsetFlat(column.vector(), column.offsets(), limit, flats)),
        output);
  }

  /** Puts a flat's buffers at this place in an output, once they are complete. */
  private void deliver(@Nullable Flat flat, Output output) {
    int place = output.buffers.size();
    if (flat != null) {
      deliveries.add(() -> output.buffers.addAll(place, flat.buffers(picks.count())));
    }
  }

  private void addBits(FieldVector column, ArrowBuf buffer, boolean allSet, Output output) {
    // A slice's last byte must not show the bits of removed rows.
    if (slices
        && picks.next(0) % Byte.SIZE == 0
        && (picks.count() % Byte.SIZE == 0
            || picks.next(0) + picks.count() == column.getValueCount())) {
      output.add(buffers.share(buffer, picks.next(0) / Byte.SIZE, Bits.bytes(picks.count())));
      return;
    }
    MemorySegment source = allSet ? null : Segments.of(buffer);
    MemorySegment target =
        output.add(buffers.allocate((long) Bits.words(picks.count()) * Long.BYTES));
    pass.once(column, () -> BitGather.copy(source, picks, target));
  }

  /** Runs work on the calling thread, after the pass. Only such work may allocate. */
  void afterwards(FieldVector column, Runnable work) {
    afterwards.add(() -> Pass.guarded(column, work));
  }

  /** Gathers a child that has picks of its own. */
  Output gatherChild(Values child, Picks childPicks) {
    Level level = new Level(gather, childPicks, null);
    Output output = level.add(child, false);
    level.run();
    return output;
  }

  void run() {
    flats.finish(picks);
    deliveries.forEach(Runnable::run);
    pass.run(workers);
    afterwards.forEach(Runnable::run);
  }
}
