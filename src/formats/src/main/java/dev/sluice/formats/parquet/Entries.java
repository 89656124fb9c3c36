package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.internal.reader.Page;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decoded entries of one leaf column, on the heap. A NULL has an entry too. Never changed. */
final class Entries {
  /** A value and its two levels. */
  static final int LIST_ENTRY_BYTES = 16;

  /** An array of the physical type; with a dictionary, its indices, which are -1 for NULL. */
  final Object data;

  final @Nullable ByteArrayDictionary dictionary;

  /** Null when every entry is at {@link #maxDefinition}. */
  final int @Nullable [] definitions;

  /** Null outside lists. */
  final int @Nullable [] repetitions;

  final int maxDefinition;
  final int size;

  Entries(
      Object data,
      @Nullable ByteArrayDictionary dictionary,
      int @Nullable [] definitions,
      int @Nullable [] repetitions,
      int maxDefinition) {
    this.data = data;
    this.dictionary = dictionary;
    this.definitions = definitions;
    this.repetitions = repetitions;
    this.maxDefinition = maxDefinition;
    this.size = Array.getLength(data);
  }

  /** An array of a physical type, with no levels. */
  static Entries plain(Object data) {
    return new Entries(data, null, null, null, 0);
  }

  static Entries of(Page page) {
    Object data =
        switch (page) {
          case Page.IntPage p -> p.values();
          case Page.LongPage p -> p.values();
          case Page.DoublePage p -> p.values();
          case Page.FloatPage p -> p.values();
          case Page.BooleanPage p -> p.values();
          case Page.ByteArrayPage p -> p.values();
          case Page.DictionaryByteArrayPage p -> p.dictIndices();
        };
    return new Entries(
        data,
        page instanceof Page.DictionaryByteArrayPage p ? p.dictionary() : null,
        page.definitionLevels(),
        page.repetitionLevels(),
        page.maxDefinitionLevel());
  }

  /** The entries from {@code from} up to {@code to} of some values. */
  record Range(Entries values, int from, int to) {
    Range(Entries values) {
      this(values, 0, values.size);
    }

    /** The bytes of values that are byte arrays. */
    long arrayBytes() {
      long bytes = 0;
      if (values.data instanceof byte[][] arrays) {
        for (int i = from; i < to; i++) {
          bytes += arrays[i] == null ? 0 : arrays[i].length;
        }
      }
      return bytes;
    }

    /** The bytes of the dictionary's values, counted at each use. */
    long dictionaryBytes() {
      if (values.dictionary == null) {
        return 0;
      }
      int[] indices = (int[]) values.data;
      int[] starts = values.dictionary.entryOffsets();
      long bytes = 0;
      for (int i = from; i < to; i++) {
        bytes += indices[i] < 0 ? 0 : starts[indices[i] + 1] - starts[indices[i]];
      }
      return bytes;
    }
  }

  /** Joins one or more ranges of a column chunk. They stay encoded only if all of them are. */
  static Entries join(List<Range> ranges) {
    Entries first = ranges.getFirst().values;
    int size = 0;
    boolean anyPlain = false;
    boolean anyDefinitions = false;
    for (Range range : ranges) {
      size = Math.addExact(size, range.to - range.from);
      anyPlain |= range.values.dictionary == null;
      anyDefinitions |= range.values.definitions != null;
    }
    if (ranges.size() == 1 && size == first.size) {
      return first;
    }
    Class<?> element =
        anyPlain && first.dictionary != null ? byte[].class : first.data.getClass().componentType();
    Object data = Array.newInstance(element, size);
    int[] definitions = anyDefinitions ? new int[size] : null;
    int[] repetitions = first.repetitions == null ? null : new int[size];
    int at = 0;
    for (Range range : ranges) {
      Entries part = range.values;
      int from = range.from;
      int to = range.to;
      if (anyPlain && part.dictionary != null) {
        System.arraycopy(part.byteArrays(from, to), 0, data, at, to - from);
      } else {
        System.arraycopy(part.data, from, data, at, to - from);
      }
      copyLevels(part.definitions, part.maxDefinition, from, definitions, at, to - from);
      copyLevels(part.repetitions, 0, from, repetitions, at, to - from);
      at += to - from;
    }
    return new Entries(
        data, anyPlain ? null : first.dictionary, definitions, repetitions, first.maxDefinition);
  }

  private static void copyLevels(
      int @Nullable [] levels, int implied, int from, int @Nullable [] out, int at, int count) {
    if (out != null && levels != null) {
      System.arraycopy(levels, from, out, at, count);
    } else if (out != null) {
      Arrays.fill(out, at, at + count, implied);
    }
  }

  /** The entries of a binary column, each as an array or null. */
  byte[][] byteArrays(int from, int to) {
    if (dictionary == null) {
      return Arrays.copyOfRange((byte[][]) data, from, to);
    }
    int[] indices = (int[]) data;
    byte[][] arrays = new byte[to - from][];
    for (int i = from; i < to; i++) {
      if (indices[i] >= 0) {
        arrays[i - from] = dictionary.entry(indices[i]);
      }
    }
    return arrays;
  }

  /** The entries at the given positions. */
  Entries take(int[] positions) {
    return new Entries(
        takeData(positions),
        dictionary,
        definitions == null ? null : take(definitions, positions),
        repetitions == null ? null : take(repetitions, positions),
        maxDefinition);
  }

  /** The entries of the given rows, which may each have several. */
  Entries takeRows(int[] rows) {
    if (repetitions == null) {
      return take(rows);
    }
    int[] starts = rowStarts();
    int count = 0;
    for (int row : rows) {
      count += starts[row + 1] - starts[row];
    }
    int[] positions = new int[count];
    int at = 0;
    for (int row : rows) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        positions[at++] = entry;
      }
    }
    return take(positions);
  }

  /** How many rows start among the entries of a list. */
  int rowsStarted() {
    int rows = 0;
    for (int level : Objects.requireNonNull(repetitions)) {
      rows += level == 0 ? 1 : 0;
    }
    return rows;
  }

  /** The first entry of one of those rows, or the number of entries if fewer rows start. */
  int rowStart(long row) {
    int[] levels = Objects.requireNonNull(repetitions);
    long before = row;
    int at = 0;
    while (at < size && (levels[at] != 0 || before-- > 0)) {
      at++;
    }
    return at;
  }

  /** Each row's first entry, and then the number of entries. */
  private int[] rowStarts() {
    int[] starts = new int[size + 1];
    int rows = 0;
    for (int i = 0; i < size; i++) {
      if (repetitions == null || repetitions[i] == 0) {
        starts[rows++] = i;
      }
    }
    starts[rows] = size;
    return Arrays.copyOf(starts, rows + 1);
  }

  /** A bit for each entry that is not NULL, or null if none is. For columns outside lists. */
  long @Nullable [] validity() {
    int[] levels = definitions;
    if (levels == null) {
      return null;
    }
    long[] words = new long[(size + 63) >>> 6];
    int highestNull = maxDefinition - 1;
    for (int word = 0; word < words.length; word++) {
      long bits = 0;
      for (int i = Math.min(size, (word + 1) << 6) - 1; i >= word << 6; i--) {
        bits = bits << 1 | (highestNull - levels[i]) >>> 31;
      }
      words[word] = bits;
    }
    return words;
  }

  private Object takeData(int[] positions) {
    return switch (data) {
      case int[] values -> take(values, positions);
      case long[] values -> take(values, positions);
      case double[] values -> take(values, positions);
      case float[] values -> take(values, positions);
      case boolean[] values -> take(values, positions);
      default -> take((byte[][]) data, positions);
    };
  }

  static int[] take(int[] values, int[] positions) {
    int[] taken = new int[positions.length];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }

  private static long[] take(long[] values, int[] positions) {
    long[] taken = new long[positions.length];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }

  private static double[] take(double[] values, int[] positions) {
    double[] taken = new double[positions.length];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }

  private static float[] take(float[] values, int[] positions) {
    float[] taken = new float[positions.length];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }

  private static boolean[] take(boolean[] values, int[] positions) {
    boolean[] taken = new boolean[positions.length];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }

  private static byte[][] take(byte[][] values, int[] positions) {
    byte[][] taken = new byte[positions.length][];
    for (int i = 0; i < positions.length; i++) {
      taken[i] = values[positions[i]];
    }
    return taken;
  }
}
