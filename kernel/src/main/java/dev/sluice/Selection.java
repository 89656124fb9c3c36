package dev.sluice;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Vectors;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.gather.Gather;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some of the rows of a batch, as a bitmap. It is immutable, on the heap, and holds on to no batch.
 */
public final class Selection {
  private final long[] words;
  private final int rowCount;
  private final Waterfall waterfall;
  private final Settings settings;

  Selection(long[] words, int rowCount, Waterfall waterfall, Settings settings) {
    this.words = words;
    this.rowCount = rowCount;
    this.waterfall = waterfall;
    this.settings = settings;
  }

  private Selection(long[] words, int rowCount, Settings settings) {
    this(
        words,
        rowCount,
        new Waterfall(Bits.count(words, words.length), List.of(), rowCount, null),
        settings);
  }

  /** Every row of a batch of {@code rowCount} rows. */
  public static Selection all(int rowCount) {
    long[] words = newWords(rowCount);
    Bits.setRange(words, 0, rowCount);
    return new Selection(words, rowCount, Settings.DEFAULT);
  }

  /** The rows that a bitmap lists, in a batch of {@code rowCount} rows. */
  public static Selection fromRoaring(RoaringBitmap rows, int rowCount) {
    if (!rows.isEmpty()) {
      Objects.checkIndex(Integer.toUnsignedLong(rows.last()), rowCount);
    }
    return new Selection(
        Arrays.copyOf(BitSetUtil.toLongArray(rows), newWords(rowCount).length),
        rowCount,
        Settings.DEFAULT);
  }

  /**
   * The rows at these indices, in a batch of {@code rowCount} rows. Order and repeats do not
   * matter.
   */
  public static Selection fromIndices(int[] rows, int rowCount) {
    long[] words = newWords(rowCount);
    for (int row : rows) {
      Bits.set(words, Objects.checkIndex(row, rowCount));
    }
    return new Selection(words, rowCount, Settings.DEFAULT);
  }

  /** The rows where a mask is true, and so not NULL. */
  public static Selection fromBitVector(BitVector mask) {
    var values = (Values.Booleans) Layouts.stored(mask);
    long[] words = newWords(values.length());
    Bits.setRange(words, 0, values.length());
    for (int w = 0; w < words.length; w++) {
      words[w] &= Bits.word(values.bits(), w) & Bits.word(values.validity(), w);
    }
    return new Selection(words, values.length(), Settings.DEFAULT);
  }

  private static long[] newWords(int rowCount) {
    if (rowCount < 0) {
      throw new IllegalArgumentException("a batch cannot have " + rowCount + " rows");
    }
    return new long[Bits.words(rowCount)];
  }

  /** The number of rows in the batch, selected or not. */
  public int rowCount() {
    return rowCount;
  }

  /** The number of selected rows. */
  public int count() {
    return (int) waterfall.finalCount();
  }

  /** Whether a row is selected. */
  public boolean contains(int row) {
    return Bits.get(words, Objects.checkIndex(row, rowCount));
  }

  /** The counts of the filter that made this selection. Any other selection has no steps. */
  public Waterfall waterfall() {
    return waterfall;
  }

  /** The indices of the selected rows, ascending. */
  public int[] toIndices() {
    int[] rows = new int[count()];
    int count = 0;
    for (int w = 0; w < words.length; w++) {
      for (long rest = words[w]; rest != 0; rest &= rest - 1) {
        rows[count++] = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      }
    }
    return rows;
  }

  /** The indices of the selected rows, in a new bitmap. */
  public RoaringBitmap toRoaring() {
    return BitSetUtil.bitmapOf(words);
  }

  /** A new mask without NULLs, which the caller closes. */
  public BitVector toBitVector(String name, BufferAllocator allocator) {
    long bytes = (long) words.length * Long.BYTES;
    try (ArrowBuf validity = allocator.buffer(bytes);
        ArrowBuf bits = allocator.buffer(bytes)) {
      Segments.of(validity).fill((byte) -1);
      MemorySegment.copy(words, 0, Segments.of(bits), JAVA_LONG_UNALIGNED, 0, words.length);
      BitVector mask = new BitVector(name, allocator);
      mask.loadFieldBuffers(new ArrowFieldNode(rowCount, 0), List.of(validity, bits));
      return mask;
    }
  }

  /** The rows in both selections, which are of equally long batches. */
  public Selection and(Selection other) {
    return combine(other, (mine, theirs) -> mine & theirs);
  }

  /** The rows in either selection. */
  public Selection or(Selection other) {
    return combine(other, (mine, theirs) -> mine | theirs);
  }

  /** The rows in this selection and not in the other. */
  public Selection andNot(Selection other) {
    return combine(other, (mine, theirs) -> mine & ~theirs);
  }

  /** The rows that are not in this selection. */
  public Selection not() {
    return combine(all(rowCount), (mine, every) -> every & ~mine);
  }

  private Selection combine(Selection other, LongBinaryOperator operator) {
    long[] theirs = other.wordsFor(rowCount);
    long[] combined = new long[words.length];
    Arrays.setAll(combined, w -> operator.applyAsLong(words[w], theirs[w]));
    return withRows(combined);
  }

  /**
   * Copies the selected rows of any batch of {@link #rowCount()} rows, with the threads of the
   * filter that made this selection. The caller closes the result.
   */
  public Filtered gather(VectorSchemaRoot batch, BufferAllocator allocator) {
    return gather(batch, null, allocator);
  }

  /**
   * As {@link #gather(VectorSchemaRoot, BufferAllocator)}, and the result has dictionaries of its
   * own.
   */
  public Filtered gather(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    var _ = wordsFor(batch.getRowCount());
    try (Gather gather = settings.gather(batch, dictionaries, allocator)) {
      return Filtered.of(
          batch,
          dictionaries,
          settings,
          allocator,
          result -> result.fill(gather, this, _ -> false));
    }
  }

  /**
   * As {@link #gather(VectorSchemaRoot, DictionaryProvider, BufferAllocator)}, for the named
   * columns in this order.
   */
  public Filtered gather(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      List<String> columns,
      BufferAllocator allocator) {
    return gather(Vectors.project(batch, columns), dictionaries, allocator);
  }

  Selection withRows(long[] rows) {
    return new Selection(rows, rowCount, settings);
  }

  long[] wordsFor(int expectedRows) {
    if (expectedRows != rowCount) {
      throw new IllegalArgumentException(
          "a selection from " + rowCount + " rows does not fit " + expectedRows + " rows");
    }
    return words;
  }

  /** Selections are equal if they hold the same rows of equally long batches. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Selection that
        && rowCount == that.rowCount
        && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return 31 * rowCount + Arrays.hashCode(words);
  }

  @Override
  public String toString() {
    return count() + " of " + rowCount + " rows";
  }
}
