package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * Gathers all vectors that have the same rows picked: the columns of a batch, with the fields of
 * their structs. The items of a list have picks of their own, and so are another level.
 *
 * <p>A first pass copies what has a known size and measures the rest. Then the buffers for that are
 * allocated, and a second pass fills them.
 */
final class Level {
  final Picks picks;
  final Buffers buffers;
  final Pass first;
  final Pass second;

  final Workers workers;
  final boolean mayShare;

  private final UsedDictionaries dictionaries;
  private final boolean slices;
  private final List<Runnable> between = new ArrayList<>();

  Level(
      Picks picks,
      Buffers buffers,
      Workers workers,
      boolean mayShare,
      UsedDictionaries dictionaries) {
    this.dictionaries = dictionaries;
    this.picks = picks;
    this.buffers = buffers;
    this.workers = workers;
    this.mayShare = mayShare;
    this.slices = mayShare && picks.count() > 0 && picks.isOneRun();
    first = new Pass(picks);
    second = new Pass(picks);
  }

  /** Plans the gather of one vector. Its output is complete once {@link #run} returns. */
  Output add(Values values) {
    if (values instanceof Values.Encoded encoded) {
      Output codes = add(encoded.codes());
      MemorySegment gathered = Segments.of(codes.buffers.getLast());
      first.perMorsel(values.vector(), rows -> CodeCheck.check(encoded, rows, gathered));
      if (!mayShare) {
        dictionaries.add(encoded, codes);
      }
      return codes;
    }
    Output output = new Output(picks.count());
    if (values instanceof Values.Masked masked) {
      addBits(masked.vector(), masked.vector().getValidityBuffer(), output);
    }
    switch (values) {
      case Values.Booleans _ -> addBits(values.vector(), values.vector().getDataBuffer(), output);
      case Values.Fixed fixed ->
          addFixed(values.vector(), values.vector().getDataBuffer(), fixed.width(), output);
      case Values.Bytes bytes -> BytesGather.plan(bytes, this, output);
      case Values.Views views -> ViewGather.plan(views, this, output);
      case Values.Sequences lists -> ListGather.plan(lists, this, output);
      case Values.Structs structs ->
          structs.fields().forEach(field -> output.children.add(add(field)));
      case Values.Unions unions -> UnionGather.plan(unions, this, output);
      case Values.Runs runs -> RunGather.plan(runs, this, output);
      case Values.Nulls _, Values.Encoded _ -> {}
    }
    return output;
  }

  /** Whether values are sliced from the input rather than copied. */
  boolean slices() {
    return slices;
  }

  private void addBits(FieldVector column, ArrowBuf buffer, Output output) {
    int end = picks.next(0) + picks.count();
    // A slice's last byte must not show the bits of removed rows.
    if (slices
        && picks.next(0) % Byte.SIZE == 0
        && (end % Byte.SIZE == 0 || end == column.getValueCount())) {
      output.add(buffers.share(buffer, picks.next(0) / Byte.SIZE, Bits.bytes(picks.count())));
      return;
    }
    MemorySegment source = Segments.of(buffer);
    MemorySegment target =
        output.add(buffers.allocate((long) Bits.words(picks.count()) * Long.BYTES));
    first.once(column, () -> BitGather.copy(source, picks, target));
  }

  void addFixed(FieldVector column, ArrowBuf buffer, int width, Output output) {
    long bytes = (long) picks.count() * width;
    if (slices) {
      output.add(buffers.share(buffer, (long) picks.next(0) * width, bytes));
      return;
    }
    MemorySegment source = Segments.of(buffer);
    MemorySegment target = output.add(buffers.allocate(bytes));
    first.perMorsel(
        column,
        rows ->
            FixedGather.copy(
                rows.source(source, width, 0), width, rows, rows.target(target, width)));
  }

  /** Runs work on the calling thread, between the passes. Only such work may allocate. */
  void between(FieldVector column, Runnable work) {
    between.add(() -> Pass.guarded(column, work));
  }

  /** Gathers a child that has picks of its own. */
  Output gatherChild(Values child, Picks childPicks) {
    Level level = new Level(childPicks, buffers, workers, mayShare, dictionaries);
    Output output = level.add(child);
    level.run();
    return output;
  }

  void run() {
    buffers.mapPages(workers);
    first.run(workers);
    between.forEach(Runnable::run);
    buffers.mapPages(workers);
    second.run(workers);
  }
}
