package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Gathers lists of every kind, and maps. The items of the picked rows are marked in a bitmap, and
 * gathered like any other vector; items that list views share stay shared.
 */
final class ListGather {
  private ListGather() {}

  static void plan(Values.Sequences column, Level level, Output output) {
    long[] items = new long[Bits.words(column.items().length())];
    level.pass.once(column.vector(), () -> mark(column, level.picks, items));
    level.afterwards(
        column.vector(),
        () -> {
          Picks itemPicks = new Picks(items, column.items().length());
          if (column instanceof Values.Lists lists) {
            long size = Segments.integer(output.segment(1), lists.offsets().width(), output.length);
            // Fewer items than the lists' sizes add up to would mean that lists overlap.
            Objects.checkFromToIndex(0, size, itemPicks.count());
          } else if (column instanceof Values.ListViews views) {
            gatherViews(views, itemPicks, level, output);
          }
          output.children.add(level.gatherChild(column.items(), itemPicks));
        });
  }

  private static void mark(Values.Sequences column, Picks picks, long[] items) {
    if (column instanceof Values.Lists lists) {
      markLists(lists, picks, items);
      return;
    }
    boolean adjacent = column instanceof Values.FixedLists;
    for (int row = picks.next(0); row < picks.rowCount(); ) {
      int end = adjacent ? picks.nextGap(row) : row + 1;
      if (adjacent || Bits.get(column.validity(), row)) {
        mark(items, column.start(row), column.end(end - 1), column.items().length());
      }
      row = picks.next(end);
    }
  }

  /**
   * Flips a bit at each end of a range and then fills between them, so no branch depends on a size.
   */
  private static void markLists(Values.Lists column, Picks picks, long[] items) {
    MorselRows rows = new MorselRows(picks.words(), picks.rowCount());
    int itemCount = column.items().length();
    for (int morsel = 0; morsel < picks.morsels(); morsel++) {
      rows.moveTo(morsel, picks);
      Ranges ranges = Ranges.of(rows, column.offsets().from(rows.firstRow));
      for (int i = 0; i < ranges.count(); i++) {
        flip(items, ranges.start(i), itemCount);
        flip(items, ranges.end(i), itemCount);
      }
    }
    Bits.fillBetween(items, itemCount);
  }

  private static void flip(long[] items, long item, int itemCount) {
    if (item != itemCount) {
      items[(int) (Objects.checkIndex(item, itemCount) >>> 6)] ^= 1L << item;
    }
  }

  private static void mark(long[] items, long from, long to, int itemCount) {
    Bits.setRange(items, (int) Objects.checkFromToIndex(from, to, itemCount), (int) to);
  }

  private static void gatherViews(
      Values.ListViews column, Picks itemPicks, Level level, Output output) {
    Picks picks = level.picks;
    int width = column.offsets().width();
    MemorySegment offsets = output.add(level.buffers.allocate((long) picks.count() * width));
    MemorySegment sizes = output.add(level.buffers.allocate((long) picks.count() * width));
    int written = 0;
    for (int row = picks.next(0); row < picks.rowCount(); row = picks.next(row + 1)) {
      boolean present = Bits.get(column.validity(), row);
      Segments.setInteger(
          offsets, width, written, present ? itemPicks.rank((int) column.start(row)) : 0);
      Segments.setInteger(sizes, width, written++, present ? column.sizes().get(row) : 0);
    }
  }
}
