package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.reader.ParquetReadException;
import java.util.Arrays;

/** Turns Parquet's decimals, which are big-endian and of any length, into Arrow's words. */
final class Decimals {
  private Decimals() {}

  /** The words of a binary column's entries, {@code width} for each, the lowest first. */
  static long[] words(Entries values, int width) {
    ByteArrayDictionary dictionary = values.dictionary;
    if (dictionary == null || dictionary.size() > values.size) {
      return words(values.byteArrays(0, values.size), width);
    }
    byte[][] entries = new byte[dictionary.size()][];
    Arrays.setAll(entries, dictionary::entry);
    return lookUp((int[]) values.data, words(entries, width), width);
  }

  private static long[] lookUp(int[] indices, long[] entries, int width) {
    long[] words = new long[Math.multiplyExact(indices.length, width)];
    for (int word = 0; word < width; word++) {
      for (int i = 0; i < indices.length; i++) {
        words[i * width + word] = indices[i] < 0 ? 0 : entries[indices[i] * width + word];
      }
    }
    return words;
  }

  private static long[] words(byte[][] values, int width) {
    long[] words = new long[Math.multiplyExact(values.length, width)];
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null && values[i].length > 0) {
        convert(values[i], words, i * width, width);
      }
    }
    return words;
  }

  private static void convert(byte[] value, long[] words, int at, int width) {
    int excess = Math.max(0, value.length - width * Long.BYTES);
    long sign = value[excess] >> 7;
    for (int b = 0; b < excess; b++) {
      if (value[b] != sign) {
        throw new ParquetReadException("a decimal has more digits than its type");
      }
    }
    for (int w = 0, end = value.length; w < width; w++, end -= Long.BYTES) {
      long word = sign;
      for (int b = Math.max(0, end - Long.BYTES); b < end; b++) {
        word = word << Byte.SIZE | Byte.toUnsignedLong(value[b]);
      }
      words[at + w] = word;
    }
  }
}
