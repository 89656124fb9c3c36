package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.set.SmallSet;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a cell among a few texts of up to three words, in a table with no collisions. */
final class FewTexts implements CellTest {
  /** A slot holds a text's length, and then its first, middle and last words. */
  private static final int STRIDE = 4;

  private final SmallSet fingerprints;
  private final long[] table;

  /** Whether some text has bytes that are in neither its first word nor its last. */
  private final boolean hasMiddle;

  private FewTexts(SmallSet fingerprints, boolean hasMiddle) {
    this.fingerprints = fingerprints;
    this.hasMiddle = hasMiddle;
    table = new long[STRIDE * fingerprints.slots()];
    Arrays.fill(table, -1L);
  }

  /** Null if their ends and lengths do not tell the texts apart. */
  static @Nullable FewTexts of(List<byte[]> texts) {
    List<long[]> entries = new ArrayList<>();
    for (byte[] text : texts) {
      Needle words = new Needle(text);
      int lastAt = Math.max(0, text.length - Long.BYTES);
      entries.add(
          new long[] {text.length, words.word(0), words.wordAt(lastAt / 2), words.wordAt(lastAt)});
    }
    long[] keys =
        entries.stream().mapToLong(entry -> fingerprint(entry[0], entry[1], entry[3])).toArray();
    SmallSet set = SmallSet.tryOf(keys, keys.length);
    if (set == null || set.size() < keys.length) {
      return null;
    }
    FewTexts test =
        new FewTexts(set, texts.stream().anyMatch(text -> text.length > 2 * Long.BYTES));
    for (int k = 0; k < keys.length; k++) {
      System.arraycopy(entries.get(k), 0, test.table, STRIDE * set.slot(keys[k]), STRIDE);
    }
    return test;
  }

  private static long fingerprint(long length, long first, long last) {
    return first + 2 * last + length;
  }

  @Override
  public long passes(MemorySegment data, long start, int length) {
    long mask = Bits.lowestBytes(length);
    int lastAt = Math.max(0, length - Long.BYTES);
    long first = data.get(JAVA_LONG_UNALIGNED, start) & mask;

    long last = data.get(JAVA_LONG_UNALIGNED, start + lastAt) & mask;
    int at = STRIDE * fingerprints.slot(fingerprint(length, first, last));
    long differences = (table[at] ^ length) | (table[at + 1] ^ first) | (table[at + 3] ^ last);
    if (hasMiddle) {
      differences |= table[at + 2] ^ (data.get(JAVA_LONG_UNALIGNED, start + (lastAt >> 1)) & mask);
    }
    return Branchless.isZero(differences);
  }
}
