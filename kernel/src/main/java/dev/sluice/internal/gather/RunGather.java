package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;

/** Gathers a run-end-encoded vector without decoding it: the runs that keep a row get new ends. */
final class RunGather {
  private RunGather() {}

  static void plan(Values.Runs column, Level level, Output output) {
    level.afterwards(
        column.vector(),
        () -> {
          Picks runs = usedRuns(column, level.picks);
          output.children.add(ends(column, runs, level));
          output.children.add(level.gatherChild(column.values(), runs));
        });
  }

  private static Picks usedRuns(Values.Runs column, Picks picks) {
    long[] used = new long[Bits.words(column.values().length())];
    int run = 0;
    for (int row = picks.next(0);
        row < picks.rowCount();
        row = picks.next(column.end(run++, row))) {
      while (column.ends().integer(run) <= row) {
        run++;
      }
      Bits.set(used, run);
    }
    return new Picks(used, column.values().length());
  }

  private static Output ends(Values.Runs column, Picks runs, Level level) {
    int width = column.ends().width();
    Output output = new Output(runs.count());
    output.add(level.buffers.allocate(Bits.bytes(runs.count()))).fill((byte) -1);
    MemorySegment ends = output.add(level.buffers.allocate((long) runs.count() * width));
    int written = 0;
    for (int run = runs.next(0); run < runs.rowCount(); run = runs.next(run + 1)) {
      Segments.setInteger(
          ends,
          width,
          written++,
          level.picks.rank((int) Math.min(column.ends().integer(run), level.picks.rowCount())));
    }
    return output;
  }
}
