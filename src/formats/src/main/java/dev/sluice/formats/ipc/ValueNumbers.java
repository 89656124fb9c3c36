package dev.sluice.formats.ipc;

import dev.sluice.internal.Bits;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.zip.CRC32C;

/** Numbers the distinct values of any type, in the order in which they first appear. */
final class ValueNumbers {
  /** The descriptions of the distinct values, end to end, and then that of the one in hand. */
  private final TextBuffer key = new TextBuffer();

  private int[] starts = new int[2];
  private int count;

  /** Linear-probed: a value's hash above one more than its number, or zero. */
  private long[] table = new long[4];

  private final CRC32C hasher = new CRC32C();
  private final IdentityHashMap<Values, ByteCells> readers = new IdentityHashMap<>();

  int[] of(Values values) {
    int[] found = new int[values.length()];
    for (int row = 0; row < found.length; row++) {
      describe(values, row);
      found[row] = number();
    }
    readers.clear();
    return found;
  }

  private int number() {
    byte[] bytes = key.array();
    int start = starts[count];
    hasher.reset();
    hasher.update(bytes, start, key.length() - start);
    long tag = hasher.getValue() << Integer.SIZE;
    int slot = firstSlot(tag);
    for (; table[slot] != 0; slot = (slot + 1) % table.length) {
      int known = (int) table[slot] - 1;
      if (table[slot] - known - 1 == tag
          && Arrays.equals(bytes, starts[known], starts[known + 1], bytes, start, key.length())) {
        key.truncate(start);
        return known;
      }
    }
    table[slot] = tag | ++count;
    if (count == starts.length) {
      grow();
    }
    starts[count] = key.length();
    return count - 1;
  }

  private int firstSlot(long entry) {
    return (int) ((entry >>> Integer.SIZE) % table.length);
  }

  private void grow() {
    starts = Arrays.copyOf(starts, 2 * starts.length);
    long[] entries = table;
    table = new long[2 * entries.length];
    for (long entry : entries) {
      if (entry != 0) {
        int slot = firstSlot(entry);
        while (table[slot] != 0) {
          slot = (slot + 1) % table.length;
        }
        table[slot] = entry;
      }
    }
  }

  /** Appends bytes that no other value of this type gives, or starts with. */
  private void describe(Values stored, int storedRow) {
    Values values = Cells.plain(stored);
    int row = Cells.locate(stored, storedRow);
    if (row < 0) {
      key.append('-');
      return;
    }
    switch (values) {
      case Values.Booleans flags -> key.append(Bits.get(flags.bits(), row) ? '1' : '0');
      case Values.Sequences lists -> {
        key.append(lists.end(row) - lists.start(row)).append(':');
        for (long item = lists.start(row); item < lists.end(row); item++) {
          describe(lists.items(), (int) item);
        }
      }
      case Values.Structs structs -> {
        key.append(':');
        structs.fields().forEach(field -> describe(field, row));
      }
      case Values.Unions unions -> {
        key.append((long) unions.member(row)).append(':');
        describe(unions.members().get(unions.member(row)), unions.indexOf(row));
      }
      default -> {
        ByteCells cells = readers.computeIfAbsent(values, ByteCells::new);
        int length = cells.moveTo(row);
        key.append((long) length).append(':').append(cells.segment(), cells.start(), length);
      }
    }
  }
}
