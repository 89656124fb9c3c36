package dev.sluice.internal.set;

import dev.sluice.internal.Flags;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bit for each key, at a hash far cheaper than a table's: one product of a number, or of the ends
 * and length of a string. Most rows that miss end here. Keys that it cannot tell apart only pass.
 */
final class Sketch implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** About one miss in this many passes. */
  private static final int BITS_PER_KEY = 32;

  /** Their bits fit the L1 cache. A larger sketch is no faster than the table's own filter. */
  private static final int MOST_KEYS = (1 << 13) - 1;

  /** Where most rows pass, it is left out for this many blocks. */
  private static final int BLOCKS_TO_REST = 31;

  private final long mixer = Hashing.newSeed() | 1;
  private final long multiplier = Hashing.newSeed() | 1;
  private final long[] bits;
  private final int shift;

  private Sketch(int keys) {
    bits = new long[Integer.highestOneBit(keys) * 2 * BITS_PER_KEY / Long.SIZE];
    shift = Long.numberOfLeadingZeros((long) bits.length * Long.SIZE - 1);
  }

  /** The sketch of the {@code count} keys in some words, or null if they are too many. */
  static @Nullable Sketch of(long[] words, int count, List<Domain> domains) {
    if (count > MOST_KEYS) {
      return null;
    }
    Sketch sketch = new Sketch(count);
    for (int key = 0, at = 0; key < count; key++) {
      long digest = 0;
      for (Domain domain : domains) {
        digest *= sketch.mixer;
        if (domain.hasWordKeys()) {
          digest += words[at++];
        } else {
          digest += sketch.digest(words, at + 1, (int) words[at]);
          at += KeyWords.wordsOf(words[at]);
        }
      }
      long bit = (digest * sketch.multiplier) >>> sketch.shift;
      sketch.bits[(int) (bit >>> 6)] |= 1L << bit;
    }
    return sketch;
  }

  private long digest(long[] words, int from, int length) {
    if (length <= Long.BYTES) {
      long all = length == 0 ? 0 : words[from];
      return digest(all, all, length, mixer);
    }
    int last = from + (length - 1) / Long.BYTES;
    int spare = -length * Byte.SIZE & 63;
    long tail = words[last] << spare | words[last - 1] >>> 1 >>> (63 - spare);
    return digest(words[from], tail, length, mixer);
  }

  /**
   * Of a string's first and last eight bytes, which are all of a shorter one, padded with zeros.
   */
  static long digest(long head, long tail, int length, long mixer) {
    // Reversed, the bytes that differ most come lowest, from where a product carries them up.
    return head * mixer + Long.reverseBytes(tail) + length;
  }

  /** The probes of an index: its sketch's, if it has one, and then its own. */
  static List<KeyIndex.Probe> before(
      @Nullable Sketch sketch, List<KeyColumn> columns, KeyIndex.Probe exact) {
    return sketch == null ? List.of(exact) : List.of(sketch.new Sieve(columns), exact);
  }

  private final class Sieve implements KeyIndex.Probe {
    private final List<KeyColumn> columns;
    private int resting;

    Sieve(List<KeyColumn> columns) {
      this.columns = columns;
    }

    @Override
    public void find(int base, Scratch block, int count) {
      if (resting > 0) {
        resting--;
        Arrays.fill(block.hits, 0, count, (byte) 1);
        return;
      }
      columns.getFirst().digest(base, block.rows, count, mixer, block.hashes);
      for (int c = 1; c < columns.size(); c++) {
        columns.get(c).digest(base, block.rows, count, mixer, block.keys);
        combine(block.hashes, block.keys, count, mixer);
      }
      test(block.hashes, count, block.hits);
      if (count >= Long.SIZE && Long.bitCount(Flags.word(block.hits, 0)) > Long.SIZE * 3 / 4) {
        resting = BLOCKS_TO_REST;
      }
    }
  }

  private static void combine(long[] digests, long[] next, int count, long mixer) {
    for (int i = 0; i < count; i++) {
      digests[i] = digests[i] * mixer + next[i];
    }
  }

  private void test(long[] digests, int count, byte[] hits) {
    long[] words = bits;
    long factor = multiplier;
    int down = shift;
    for (int i = 0; i < count; i++) {
      long bit = (digests[i] * factor) >>> down;
      // The mask changes nothing, but spares the bounds check.
      hits[i] = (byte) (words[(int) (bit >>> 6) & (words.length - 1)] >>> bit & 1);
    }
  }
}
