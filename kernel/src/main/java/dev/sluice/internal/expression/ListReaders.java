package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Readers of lists and maps. */
final class ListReaders {
  /** Reading this many unwanted items costs about as much as finding one row's. */
  private static final int CHEAP_ITEMS_PER_ROW = 24;

  private ListReaders() {}

  /** Reads the items of the rows too, with a reader of the vector's items. */
  static ColumnReader lists(Values.Sequences vector, ColumnReader items) {
    Rows inOrder = new Rows();
    Rows scattered = new Rows(false);
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          findRanges(vector, rows, out);
          Rows wanted =
              !keepsOrder(vector, rows)
                  ? listItems(rows, out, scattered)
                  : takeSpan(rows, out, inOrder) ? inOrder : listItems(rows, out, inOrder);
          items.read(wanted, out.elements());
          out.raiseFailures();
        });
  }

  /** Reads how many items each row has, and none of them. */
  static ColumnReader sizes(Values.Sequences vector) {
    Slots ranges = new Slots(Type.array(Type.VOID));
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          ranges.reset(rows.count).inherit(out, true);
          findRanges(vector, rows, ranges);
          MemorySegment lanes = Segments.local(out.lanes.newNumbers());
          for (int i = 0, count = rows.count; i < count; i++) {
            lanes.set(JAVA_INT_UNALIGNED, 4L * i, ranges.length(i));
          }
        });
  }

  /** Reads one item of each row, with a reader of the vector's items. */
  static ColumnReader elements(Values.Sequences vector, Part.Element element, ColumnReader items) {
    ColumnReader finder =
        FixedWidthReaders.withValidity(vector, (rows, out) -> findRanges(vector, rows, out));
    Slots ranges = new Slots(Type.array(Type.VOID));
    Rows inOrder = new Rows();
    Rows scattered = new Rows(false);
    return (rows, out) -> {
      finder.read(rows, ranges);
      Rows picks = (keepsOrder(vector, rows) ? inOrder : scattered).clear(rows.batch, rows.count);
      picks.count = rows.count;
      long[] found = picks.narrow();
      pick(element, ranges, picks.listed, found);
      for (int w = 0; w < rows.words(); w++) {
        found[w] &= ranges.presentWord(w);
      }
      if (picks.wantedCount() == 0) {
        out.reset(picks);
      } else {
        items.read(picks, out);
      }
      for (int w = 0; element.required() && w < rows.words(); w++) {
        for (long rest = ranges.presentWord(w) & ~found[w]; rest != 0; rest &= rest - 1) {
          int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
          out.fail(i, Part.Element.outside(element.index(), ranges.length(i)));
        }
      }
      return out;
    };
  }

  /**
   * Lists an item for each row, and marks the rows that have the element. The others get the
   * nearest item, so that no loop needs to skip them.
   */
  private static void pick(Part.Element element, Slots ranges, int[] items, long[] found) {
    int[] starts = ranges.starts;
    int[] ends = ranges.ends;
    int count = ranges.count;
    int needed = Part.Element.lengthNeeded(element.index(), element.first());
    for (int i = 0; i < count; i++) {
      items[i] = Math.max(0, needed - (ends[i] - starts[i]));
    }
    Packing.findZeros(items, count, found);
    if (element.index() < 0) {
      for (int i = 0; i < count; i++) {
        items[i] = Math.max(0, Math.min(ends[i] - needed + items[i], ends[i] - 1));
      }
    } else {
      for (int i = 0; i < count; i++) {
        items[i] = Math.max(0, starts[i] + (needed - items[i]) - 1);
      }
    }
  }

  /** Whether the items of each row come after those of the one before. */
  private static boolean keepsOrder(Values.Sequences vector, Rows rows) {
    return !(vector instanceof Values.ListViews) && (rows.ascending || rows.isRange());
  }

  /** Finds each row's range in the vector's items. That of an absent row may be made empty. */
  private static void findRanges(Values.Sequences vector, Rows rows, Slots out) {
    int itemCount = vector.items().length();
    if (vector instanceof Values.Lists lists && lists.offsets().width() == Integer.BYTES) {
      if (rows.count > 0) {
        BytesReaders.readRanges(lists.offsets().segment(), rows, 0, itemCount, out);
      }
      return;
    }
    for (int i = 0; i < rows.count; i++) {
      if (out.has(i) || !(vector instanceof Values.ListViews)) {
        long end = vector.end(rows.at(i));
        out.setRange(
            i, (int) Objects.checkFromToIndex(vector.start(rows.at(i)), end, itemCount), (int) end);
      } else {
        out.setRange(i, 0, 0);
      }
    }
  }

  /** Takes all items from the first row's to the last's, unless too many are unwanted. */
  private static boolean takeSpan(Rows rows, Slots out, Rows items) {
    int count = rows.count;
    if (count == 0) {
      return false;
    }
    // From the start of a word, so that the items' bitmaps are read by the word.
    int first = out.starts[0] & -Long.SIZE;
    int length = out.ends[count - 1] - first;
    if (!(rows.isRange() && rows.allWanted)
        && length > (long) rows.wantedCount() * CHEAP_ITEMS_PER_ROW) {
      return false;
    }
    BytesReaders.rebase(out, count, first, length);
    items.range(rows.batch, first, length);
    return true;
  }

  /** Lists the items of the rows that are present. */
  private static Rows listItems(Rows rows, Slots out, Rows items) {
    items.clear(rows.batch, 0);
    for (int i = 0; i < rows.count; i++) {
      int start = items.count;
      for (int item = out.starts[i]; out.has(i) && item < out.ends[i]; item++) {
        items.add(item);
      }
      out.setRange(i, start, items.count);
    }
    return items;
  }
}
