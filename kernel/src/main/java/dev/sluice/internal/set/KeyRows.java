package dev.sluice.internal.set;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Some rows of key columns. Threads measure their morsels, and then copy each to its place. */
final class KeyRows {
  private final List<Values> columns;
  private final int from;
  private final int to;

  /** The rows without a NULL, counted from {@link #from}. */
  private final long[] present;

  /** {@code from} starts a morsel. */
  KeyRows(List<Values> columns, int from, int to) {
    this.columns = columns;
    this.from = from;
    this.to = to;
    present = new long[Bits.words(to - from)];
  }

  void appendTo(KeyWords keys, Workers workers) {
    int morsels = Math.ceilDiv(to - from, Morsel.MAX_ROWS);
    long[] ends = new long[morsels + 1];
    workers.run(
        morsels,
        () -> {
          KeyColumn[] readers = readers();
          return morsel -> ends[morsel + 1] = measure(morsel, readers);
        });
    for (int morsel = 0; morsel < morsels; morsel++) {
      ends[morsel + 1] += ends[morsel];
    }
    keys.reserve(ends[morsels]);
    workers.run(
        morsels,
        () -> {
          KeyColumn[] readers = readers();
          return morsel -> copy(morsel, readers, keys.writerAt((int) (keys.size + ends[morsel])));
        });
    keys.size += (int) ends[morsels];
  }

  /** Tells of the rows that {@link #appendTo} left out. */
  void forEachNull(IntConsumer action) {
    for (int row = Bits.nextClear(present, 0, to - from);
        row < to - from;
        row = Bits.nextClear(present, row + 1, to - from)) {
      action.accept(from + row);
    }
  }

  private KeyColumn[] readers() {
    return columns.stream().map(KeyColumn::of).toArray(KeyColumn[]::new);
  }

  private int rowCount(int morsel) {
    return Math.min(Morsel.MAX_ROWS, to - from - morsel * Morsel.MAX_ROWS);
  }

  private long measure(int morsel, KeyColumn[] readers) {
    Scratch scratch = Scratch.ofThread();
    int base = from + morsel * Morsel.MAX_ROWS;
    int words = Bits.words(rowCount(morsel));
    long[] live = scratch.borrowBitmap();
    Arrays.fill(live, 0);
    Bits.setRange(live, 0, rowCount(morsel));
    columns.forEach(column -> Cells.keepPresent(column, base / Long.SIZE, live, words));
    System.arraycopy(live, 0, present, (base - from) / Long.SIZE, words);
    int count = Bits.count(live, words);
    RowList.decode(live, 0, words, count, scratch.rows);
    scratch.giveBack(live);
    return Arrays.stream(readers)
        .mapToLong(each -> each.countWords(base, scratch.rows, count))
        .sum();
  }

  private void copy(int morsel, KeyColumn[] readers, KeyWords keys) {
    Scratch block = Scratch.ofThread();
    for (int done = 0; done < rowCount(morsel); done += Scratch.BLOCK_ROWS) {
      int first = morsel * Morsel.MAX_ROWS + done;
      int word = first / Long.SIZE;
      int words = Bits.words(Math.min(Scratch.BLOCK_ROWS, rowCount(morsel) - done));
      int count = Bits.count(present, word, word + words);
      RowList.decode(present, word, words, count, block.rows);
      KeyColumn.append(readers, from + first, block, count, keys);
    }
  }
}
