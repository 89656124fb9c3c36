package dev.sluice.internal.set;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one column as keys. Its callers ask only for rows that are not NULL. */
public final class KeyColumn {
  private final Values column;
  private final Values plain;
  private final boolean encoded;
  private final boolean floating;
  private final long mask;
  private final @Nullable ByteCells bytes;

  private KeyColumn(Values column, boolean floating, long mask, boolean wordKeys) {
    this.column = column;
    this.plain = Cells.plain(column);
    this.encoded = column instanceof Values.Indirect;
    this.floating = floating;
    this.mask = mask;
    this.bytes = wordKeys || plain instanceof Values.Nulls ? null : new ByteCells(plain);
  }

  public static KeyColumn of(Values column) {
    Domain domain = Domain.of(Cells.plain(column).type());
    return new KeyColumn(
        column,
        domain instanceof Domain.Floating,
        domain instanceof Counted counted ? counted.mask() : -1L,
        domain.hasWordKeys());
  }

  public static KeyColumn ofIntegers(Values.Fixed column, long mask) {
    return new KeyColumn(column, false, mask, true);
  }

  /**
   * Puts the word of each {@code live} row of the 64 from {@code base} at its bit's index. That of
   * a string is its head.
   */
  void read(int base, long live, long[] words) {
    if (bytes != null) {
      bytes.readHeads(base, live, words);
    } else if (!encoded && !floating && plain instanceof Values.Fixed integers) {
      readIntegers(integers.data(), integers.width(), base, live, words);
    } else {
      for (long rest = live; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        words[bit] = word(locate(base + bit));
      }
    }
  }

  private void readIntegers(MemorySegment data, int width, int base, long live, long[] words) {
    if (live == -1L && width == Long.BYTES) {
      MemorySegment.copy(data, JAVA_LONG_UNALIGNED, (long) base * Long.BYTES, words, 0, Long.SIZE);
      return;
    }
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      words[bit] = Segments.integer(data, width, base + bit) & mask;
    }
  }

  /** Appends the key of a row. */
  static void append(KeyColumn[] columns, int row, KeyWords keys) {
    for (KeyColumn column : columns) {
      column.append(row, keys);
    }
  }

  private void append(int row, KeyWords keys) {
    int index = locate(row);
    if (bytes == null) {
      keys.add(word(index));
    } else {
      keys.add(bytes.segment(index), bytes.start(index), bytes.length(index));
    }
  }

  private int locate(int row) {
    return encoded ? Cells.locate(column, row) : row;
  }

  private long word(int index) {
    if (plain instanceof Values.Fixed fixed) {
      return floating
          ? Domain.Floating.key(Segments.floating(fixed.data(), fixed.width(), index))
          : fixed.integer(index) & mask;
    }
    return Bits.get(((Values.Booleans) plain).bits(), index) ? 1 : 0;
  }
}
