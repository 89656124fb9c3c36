package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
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
    // The last list may end at the bit after the last item.
    long[] items = new long[Bits.words(column.items().length() + 1L)];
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
      Offsets offsets = column.offsets().from(rows.firstRow);
      if (rows.hasLongRuns()) {
        char[] edges = rows.edges();
        for (int i = 0; i < 2 * rows.runs(); i++) {
          long item = Objects.checkIndex(offsets.get(edges[i]), itemCount + 1L);
          items[(int) (item >>> 6)] ^= 1L << item;
        }
      } else {
        Apart.run(() -> flipEnds(offsets, rows.rows(), rows.count, items));
      }
    }
    Bits.fillBetween(items, itemCount);
  }

  private static void flipEnds(Offsets offsets, char[] rows, int count, long[] items) {
    MemorySegment bounds = Segments.local(offsets.segment());
    boolean wide = offsets.width() == Long.BYTES;
    for (int i = 0; i < count; i++) {
      long first = bounds.get(JAVA_LONG_UNALIGNED, (wide ? 8L : 4L) * rows[i]);
      long end = wide ? bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) : first >> Integer.SIZE;
      long start = wide ? first : (int) first;
      Objects.checkIndex(start | end, 1L << 31);
      items[(int) start >>> 6] ^= 1L << start;
      items[(int) end >>> 6] ^= 1L << end;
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
