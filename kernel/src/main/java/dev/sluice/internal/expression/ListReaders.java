package dev.sluice.internal.expression;

import dev.sluice.internal.column.Values;
import java.util.Objects;

/** Finds the items of the rows of a list or map. */
final class ListReaders {
  private ListReaders() {}

  /** Reads how many items each row has, and none of them. */
  static ColumnReader sizes(Values.Sequences vector) {
    Rows items = new Rows(false);
    Slots spans = new Slots(Type.array(Type.VOID));
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          boolean spanned = takeSpan(vector, rows, spans.reset(rows.count), items);
          for (int i = 0; i < rows.count; i++) {
            if (spanned) {
              out.longs[i] = spans.length(i);
            } else if (out.has(i)) {
              long end = vector.end(rows.at(i));
              out.longs[i] = end - checkedStart(vector, rows.at(i), end);
            }
          }
        });
  }

  /** Takes the items of consecutive rows as one range, if the layout keeps them so. */
  static boolean takeSpan(Values.Sequences vector, Rows rows, Slots out, Rows items) {
    if (!(vector instanceof Values.Lists lists)
        || lists.offsets().width() != Integer.BYTES
        || !rows.isRange()
        || rows.count == 0) {
      return false;
    }
    long end = lists.end(rows.at(rows.count - 1));
    int start = (int) checkedStart(lists, rows.first, end);
    BytesReaders.readRanges(lists.offsets().segment(), rows, start, (int) end - start, out);
    items.range(rows.batch, start, (int) end - start);
    return true;
  }

  /** Lists the items of the rows that are present. */
  static void listItems(Values.Sequences vector, Rows rows, Slots out, Rows items) {
    items.clear(rows.batch, 0);
    for (int i = 0; i < rows.count; i++) {
      out.starts[i] = items.count;
      if (out.has(i)) {
        long end = vector.end(rows.at(i));
        for (int item = (int) checkedStart(vector, rows.at(i), end); item < end; item++) {
          items.add(item);
        }
      }
      out.ends[i] = items.count;
    }
  }

  private static long checkedStart(Values.Sequences vector, int row, long end) {
    return Objects.checkFromToIndex(vector.start(row), end, vector.items().length());
  }
}
