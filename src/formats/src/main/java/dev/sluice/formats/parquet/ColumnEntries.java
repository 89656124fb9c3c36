package dev.sluice.formats.parquet;

import static dev.sluice.formats.parquet.ColumnPages.require;

import dev.hardwood.metadata.Encoding;
import dev.sluice.formats.parquet.ColumnPages.DataPage;
import dev.sluice.formats.parquet.Entries.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one leaf column in one row group, by rows, for the threads that share it.
 *
 * <p>They are decoded in slices, each a page or part of a large one. A slice that other chunks need
 * is kept until they are done. In a list, only decoding tells which rows a slice has, and a large
 * page is decoded from its start, so threads take turns at such a column.
 */
final class ColumnEntries {
  /** A page of more bytes is decoded in slices of about a sixteenth of this. */
  private static final int LARGE_PAGE_BYTES = 16 << 20;

  private final ColumnPages pages;
  private final long rowCount;
  private final UnfinishedRows unfinished;
  private final long maxKeptBytes;
  private final boolean inList;
  private final boolean takesTurns;
  private final List<Slice> slices = new ArrayList<>();

  // Guarded by kept.
  private final Deque<Slice> kept = new ArrayDeque<>();
  private long keptBytes;

  // Guarded by this, if threads take turns.
  private int located;
  private @Nullable PageCursor cursor;
  private int cursorAt;

  private static final class Slice {
    final DataPage page;
    final int indexInPage;
    final int size;

    /** The rows that start in it, once it is located. */
    long firstRow;

    long endRow;

    /** Whether its first entries end the row before those. */
    boolean continuesRow;

    volatile @Nullable Entries kept;
    long keptBytes;

    Slice(DataPage page, int indexInPage, int size) {
      this.page = page;
      this.indexInPage = indexInPage;
      this.size = size;
    }

    long lowestRow() {
      return continuesRow ? firstRow - 1 : firstRow;
    }
  }

  ColumnEntries(ColumnPages pages, long rowCount, UnfinishedRows unfinished, ReadSizes sizes) {
    this.pages = pages;
    this.rowCount = rowCount;
    this.unfinished = unfinished;
    this.maxKeptBytes = sizes.chunkBytes();
    this.inList = pages.column().maxRepetitionLevel() > 0;
    for (DataPage page : pages.dataPages()) {
      int step = sliceSize(page, sizes);
      for (int index = 0, left = page.size(); left > 0; left -= step) {
        slices.add(new Slice(page, index++, Math.min(left, step)));
      }
    }
    this.takesTurns = inList || slices.size() > pages.dataPages().size();
    while (!inList && located < slices.size()) {
      locate(slices.get(located).size);
    }
  }

  private int sliceSize(DataPage page, ReadSizes sizes) {
    int bytes = page.header().uncompressedPageSize();
    if ((page.size() <= sizes.pageEntries() && bytes <= LARGE_PAGE_BYTES)
        || !PageCursor.canRead(page.header(), pages.column())) {
      return page.size();
    }
    long fitting = (long) page.size() * (LARGE_PAGE_BYTES / 16) / Math.max(1, bytes);
    return Math.clamp(fitting, 1, sizes.sliceEntries());
  }

  /**
   * The entries of the rows from {@code from} up to {@code to}.
   *
   * @param rows which of them, counted from {@code from}: at least one, ascending. Null for all.
   */
  Entries read(long from, long to, int @Nullable [] rows, Allowance allowance) {
    List<Range> ranges;
    if (takesTurns) {
      synchronized (this) {
        ranges = inList ? listRanges(from, to, allowance) : flatRanges(from, to, rows, allowance);
      }
    } else {
      ranges = flatRanges(from, to, rows, allowance);
    }
    Entries joined = Entries.join(ranges);
    return inList && rows != null ? joined.takeRows(rows) : joined;
  }

  private List<Range> flatRanges(long from, long to, int @Nullable [] rows, Allowance allowance) {
    List<Range> ranges = new ArrayList<>();
    int next = 0;
    for (int i = holding(from); i < slices.size() && slices.get(i).firstRow < to; i++) {
      Slice slice = slices.get(i);
      long end = Math.min(to, slice.endRow);
      if (rows == null) {
        int start = (int) Math.max(from - slice.firstRow, 0);
        Range range = new Range(entries(i, from, to), start, (int) (end - slice.firstRow));
        add(slice, range, ranges, allowance);
        continue;
      }
      int found = Arrays.binarySearch(rows, next, rows.length, (int) (end - from));
      int after = found < 0 ? -found - 1 : found;
      if (after > next) {
        int[] positions = shifted(rows, next, after, (int) (from - slice.firstRow));
        add(slice, new Range(entries(i, from, to).take(positions)), ranges, allowance);
      }
      next = after;
    }
    return ranges;
  }

  private static int[] shifted(int[] rows, int from, int to, int shift) {
    int[] positions = new int[to - from];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = rows[from + i] + shift;
    }
    return positions;
  }

  private List<Range> listRanges(long from, long to, Allowance allowance) {
    while (locatedRows() <= from) {
      locateByDecoding();
    }
    List<Range> ranges = new ArrayList<>();
    for (int i = holding(from); i < slices.size(); i++) {
      if (i == located) {
        locateByDecoding();
      }
      Slice slice = slices.get(i);
      if (slice.lowestRow() >= to) {
        break;
      }
      Entries entries = entries(i, from, to);
      int start = from < slice.firstRow ? 0 : entries.rowStart(from - slice.firstRow);
      int end = to >= slice.endRow ? slice.size : entries.rowStart(to - slice.firstRow);
      add(slice, new Range(entries, start, end), ranges, allowance);
    }
    return ranges;
  }

  private void add(Slice slice, Range range, List<Range> ranges, Allowance allowance) {
    allowance.spend(heldBytes(slice, range) + pages.expansion(range));
    ranges.add(range);
  }

  /** The bytes that the number of rows does not bound: of list entries, and of byte arrays. */
  private long heldBytes(Slice slice, Range range) {
    long count = (long) range.to() - range.from();
    long bytes = inList ? Entries.LIST_ENTRY_BYTES * count : 0;
    if (!(range.values().data instanceof byte[][])) {
      return bytes;
    }
    // A small page's size is near enough, unless its values share their prefixes.
    return slice.size == slice.page.size() && slice.page.encoding() != Encoding.DELTA_BYTE_ARRAY
        ? bytes + slice.page.header().uncompressedPageSize() * count / slice.size
        : bytes + range.arrayBytes();
  }

  /** The slice in which a located row starts. */
  private int holding(long row) {
    int low = 0;
    for (int high = located - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (slices.get(middle).endRow > row) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private long locatedRows() {
    return located == 0 ? 0 : slices.get(located - 1).endRow;
  }

  private void locate(int rowsStarted) {
    Slice slice = slices.get(located);
    slice.firstRow = locatedRows();
    slice.endRow = slice.firstRow + rowsStarted;
    located++;
  }

  private void locateByDecoding() {
    require(located < slices.size(), "it has no values");
    Slice slice = slices.get(located);
    Entries entries = decode(located);
    int rows = entries.rowsStarted();
    long total = locatedRows() + rows;
    slice.continuesRow = entries.rowStart(0) > 0;
    require(
        (located > 0 || !slice.continuesRow)
            && (located == slices.size() - 1 ? total == rowCount : total <= rowCount),
        "it has the wrong number of rows");
    locate(rows);
    keep(slice, entries);
  }

  /** Decodes a slice for the chunk of some rows, unless it was kept. */
  private Entries entries(int index, long from, long to) {
    Slice slice = slices.get(index);
    synchronized (slice) {
      Entries entries = slice.kept;
      if (entries == null) {
        entries = decode(index);
        if (takesTurns || slice.firstRow < from || slice.endRow > to) {
          keep(slice, entries);
        }
      }
      return entries;
    }
  }

  private Entries decode(int index) {
    Slice slice = slices.get(index);
    if (slice.size == slice.page.size()) {
      return pages.decode(slice.page);
    }
    PageCursor reading = cursor;
    cursor = null; // It is of no use after a failure, and two pages are not held at once.
    int pageStart = index - slice.indexInPage;
    if (cursorAt > index || cursorAt <= pageStart) {
      reading = null;
    }
    if (reading == null) {
      reading = pages.open(slice.page);
      cursorAt = pageStart;
    }
    for (; cursorAt < index; cursorAt++) {
      keep(slices.get(cursorAt), reading.next(slices.get(cursorAt).size));
    }
    Entries entries = reading.next(slice.size);
    cursorAt++;
    if (cursorAt < slices.size() && slices.get(cursorAt).indexInPage > 0) {
      cursor = reading;
    }
    return entries;
  }

  private void keep(Slice slice, Entries entries) {
    synchronized (kept) {
      if (slice.kept != null || !isNeeded(slice)) {
        return;
      }
      slice.kept = entries;
      slice.keptBytes =
          heldBytes(slice, new Range(entries)) + (inList ? 0 : (long) Long.BYTES * slice.size);
      keptBytes += slice.keptBytes;
      kept.addLast(slice);
      // A chunk has a slice in common with each of its two neighbours.
      while (keptBytes > maxKeptBytes && kept.size() > 2) {
        drop(kept.removeFirst());
      }
    }
  }

  private boolean isNeeded(Slice slice) {
    return unfinished.overlaps(slice.lowestRow(), slice.endRow);
  }

  private void drop(Slice slice) {
    slice.kept = null;
    keptBytes -= slice.keptBytes;
  }

  /** Forgets the slices of which all rows are done. */
  void dropFinished() {
    synchronized (kept) {
      for (var each = kept.iterator(); each.hasNext(); ) {
        Slice slice = each.next();
        if (!isNeeded(slice)) {
          each.remove();
          drop(slice);
        }
      }
    }
  }
}
