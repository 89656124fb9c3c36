package dev.sluice.internal.set;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of one column as keys, for one thread. Its callers ask only for rows that are not
 * NULL.
 */
public final class KeyColumn {
  private final Values column;
  private final Values plain;
  private final boolean encoded;
  private final boolean floating;
  private final long mask;
  private final @Nullable ByteCells bytes;
  private final @Nullable Region integers;

  private KeyColumn(Values column, boolean floating, long mask, boolean wordKeys) {
    this.column = column;
    this.plain = Cells.plain(column);
    this.encoded = column instanceof Values.Indirect;
    this.floating = floating;
    this.mask = mask;
    this.bytes = wordKeys || plain instanceof Values.Nulls ? null : new ByteCells(plain);

    this.integers =
        wordKeys && !floating && column instanceof Values.Fixed fixed
            ? new Region(fixed.data())
            : null;
  }

  public static KeyColumn of(Values column) {
    Domain domain = Domain.of(Cells.plain(column).type());
    return new KeyColumn(
        column,
        domain instanceof Domain.Floating,
        domain instanceof Counted counted ? counted.mask() : -1L,
        domain.hasWordKeys());
  }

  /** Reads the one-word keys of ascending rows, counted from {@code base}. */
  void read(int base, char[] rows, int count, long[] words) {
    if (integers == null || !(column instanceof Values.Fixed fixed)) {
      for (int i = 0; i < count; i++) {
        words[i] = word(locate(base + rows[i]));
      }
    } else if (fixed.width() == Long.BYTES && count > 0 && rows[count - 1] == count - 1) {
      MemorySegment.copy(
          fixed.data(), JAVA_LONG_UNALIGNED, (long) base * Long.BYTES, words, 0, count);
    } else if (fixed.width() == Integer.BYTES) {
      readInts(fixed.data().asSlice((long) base * Integer.BYTES), mask, rows, count, words);
    } else {
      readIntegers(integers, fixed.width(), mask, base, rows, count, words);
    }
  }

  private static void readInts(
      MemorySegment segment, long mask, char[] rows, int count, long[] words) {
    MemorySegment data = Segments.local(segment);
    for (int i = 0; i < count; i++) {
      words[i] = data.get(JAVA_INT_UNALIGNED, 4L * rows[i]) & mask;
    }
  }

  private static void readIntegers(
      Region data, int width, long mask, int base, char[] rows, int count, long[] words) {
    int unusedBits = Long.SIZE - Math.min(width, Long.BYTES) * Byte.SIZE;
    for (int i = 0; i < count; i++) {
      words[i] = (data.word(((long) base + rows[i]) * width) << unusedBits >> unusedBits) & mask;
    }
  }

  /**
   * Mixes the cells of a block's rows into their hashes, as {@link KeyWords#hash} does for stored
   * keys.
   */
  void hash(int base, Scratch block, int count, long seed) {
    char[] rows = block.rows;
    long[] hashes = block.hashes;
    if (bytes == null) {
      read(base, rows, count, block.keys);
      for (int i = 0; i < count; i++) {
        hashes[i] = Hashing.mix(hashes[i], block.keys[i]);
      }
    } else if (column instanceof Values.Bytes strings
        && strings.offsets().width() == Integer.BYTES) {
      MemorySegment offsets = strings.offsets().from(base).segment();
      int left =
          Apart.get(
              () ->
                  StringHash.mixShort(
                      offsets, strings.data(), rows, count, seed, hashes, block.hitList));
      for (int n = 0; n < left; n++) {
        int i = block.hitList[n];
        hashes[i] = StringHash.mix(bytes, bytes.moveTo(base + rows[i]), seed, hashes[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        hashes[i] = StringHash.mix(bytes, bytes.moveTo(locate(base + rows[i])), seed, hashes[i]);
      }
    }
  }

  /** Reads what a {@link Sketch} takes of the cells of ascending rows. */
  void digest(int base, char[] rows, int count, long mixer, long[] digests) {
    if (bytes == null) {
      read(base, rows, count, digests);
      return;
    }
    int done = 0;
    if (column instanceof Values.Bytes strings && strings.offsets().width() == Integer.BYTES) {
      Offsets offsets = strings.offsets().from(base);
      int roomy = offsets.countUpTo(strings.data().byteSize() - Long.BYTES, rows, count);
      Apart.run(() -> digest(offsets.segment(), strings.data(), rows, roomy, mixer, digests));
      done = roomy;
    }
    for (int i = done; i < count; i++) {
      int length = bytes.moveTo(locate(base + rows[i]));
      long shown = Bits.lowestBytes(length);
      long tail = bytes.word(Math.max(0, length - Long.BYTES));
      digests[i] = Sketch.digest(bytes.word(0) & shown, tail & shown, length, mixer);
    }
  }

  private static void digest(
      MemorySegment offsetSegment,
      MemorySegment dataSegment,
      char[] rows,
      int count,
      long mixer,
      long[] digests) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    int signs = 0;
    for (int i = 0; i < count; i++) {
      long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
      int start = (int) bounds;
      int length = (int) (bounds >> Integer.SIZE) - start;
      signs |= length;
      long shown = Bits.lowestBytes(length);
      long head = data.get(JAVA_LONG_UNALIGNED, start);
      long tail = data.get(JAVA_LONG_UNALIGNED, start + (long) Math.max(0, length - Long.BYTES));
      digests[i] = Sketch.digest(head & shown, tail & shown, length, mixer);
    }
    Offsets.checkAscending(signs);
  }

  /** The word after a stored cell if it equals this column's cell in a row, else -1. */
  int match(int row, long[] words, int at) {
    if (bytes == null) {
      return words[at] == word(locate(row)) ? at + 1 : -1;
    }
    int length = bytes.moveTo(locate(row));
    if (words[at] != length) {
      return -1;
    }
    int next = at + 1;
    for (long done = 0; done < length; done += Long.BYTES) {
      if (words[next++] != (bytes.word(done) & Bits.lowestBytes((int) (length - done)))) {
        return -1;
      }
    }
    return next;
  }

  /** Appends the keys of ascending rows, counted from {@code base}, for which there is room. */
  static void append(KeyColumn[] columns, int base, Scratch block, int count, KeyWords keys) {
    if (Arrays.stream(columns).allMatch(column -> column.bytes == null)) {
      for (int c = 0; c < columns.length; c++) {
        columns[c].read(base, block.rows, count, block.keys);
        for (int i = 0; i < count; i++) {
          keys.words[keys.size + i * columns.length + c] = block.keys[i];
        }
      }
      keys.size += count * columns.length;
      return;
    }
    for (int i = 0; i < count; i++) {
      for (KeyColumn column : columns) {
        column.append(column.locate(base + block.rows[i]), keys);
      }
    }
  }

  void appendRow(int row, KeyWords keys) {
    append(locate(row), keys);
  }

  private void append(int index, KeyWords keys) {
    if (bytes == null) {
      keys.add(word(index));
    } else {
      keys.add(bytes, bytes.moveTo(index));
    }
  }

  /** How many words the keys of some rows take. */
  long countWords(int base, char[] rows, int count) {
    if (bytes == null) {
      return count;
    }
    long words = 0;
    for (int i = 0; i < count; i++) {
      words += KeyWords.wordsOf(bytes.moveTo(locate(base + rows[i])));
    }
    return words;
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
