package dev.sluice.internal.set;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.DataException;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keys laid end to end as 64-bit words, so that one hash and one comparison serve every type. A
 * number or time is one word; a string of bytes is its length, then its bytes padded with zeros.
 */
public final class KeyWords implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private static final int MAX_WORDS = Integer.MAX_VALUE - 8;

  long[] words = new long[Long.SIZE];
  int size;

  public boolean isEmpty() {
    return size == 0;
  }

  void add(long word) {
    reserve(1);
    words[size++] = word;
  }

  void add(KeyWords source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source.words, from, words, size, to - from);
    size += to - from;
  }

  /** Adds the current cell. */
  void add(ByteCells cell, int length) {
    reserve(wordsOf(length));
    words[size++] = length;
    for (long done = 0; done < length; done += Long.BYTES) {
      words[size++] = cell.word(done) & Bits.lowestBytes((int) (length - done));
    }
  }

  /** The keys, if each is one word. */
  public long[] toArray() {
    return Arrays.copyOf(words, size);
  }

  /** The keys, if each is one string of bytes. */
  public List<byte[]> strings() {
    List<byte[]> strings = new ArrayList<>();
    for (int at = 0; at < size; at += wordsOf(words[at])) {
      strings.add(bytesAt(at));
    }
    return strings;
  }

  /** Lets one thread fill reserved words from this one on. */
  KeyWords writerAt(int word) {
    KeyWords writer = new KeyWords();
    writer.words = words;
    writer.size = word;
    return writer;
  }

  /** The keys so far. Words are only ever appended, so it can share them unless much is spare. */
  KeyWords snapshot() {
    KeyWords snapshot = new KeyWords();
    snapshot.words = words.length - size > size / 4 ? toArray() : words;
    snapshot.size = size;
    return snapshot;
  }

  /**
   * Mixes the cell that starts at a word into a hash, as {@link KeyColumn#hash} does for a column.
   */
  long hash(int at, boolean isWord, long seed, long hash) {
    return isWord
        ? Hashing.mix(hash, words[at])
        : StringHash.mix(words, at + 1, (int) words[at], seed, hash);
  }

  /** Whether an earlier key equals the one from {@code from} to {@code to}. */
  boolean repeats(int earlier, int from, int to) {
    return Arrays.equals(words, earlier, earlier + to - from, words, from, to);
  }

  void add(byte[] bytes) {
    int count = wordsOf(bytes.length) - 1;
    reserve(count + 1);
    words[size++] = bytes.length;
    ByteBuffer.wrap(Arrays.copyOf(bytes, count * Long.BYTES))
        .order(LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words, size, count);
    size += count;
  }

  /** The string of bytes that starts at a word. */
  byte[] bytesAt(int at) {
    int count = wordsOf(words[at]) - 1;
    ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words, at + 1, count);
    return Arrays.copyOf(bytes.array(), (int) words[at]);
  }

  /** The word after the cell that starts at a word. */
  int skip(int at, Domain domain) {
    return skip(at, domain.hasWordKeys());
  }

  int skip(int at, boolean isWord) {
    return at + (isWord ? 1 : wordsOf(words[at]));
  }

  /** The word after a key whose cells are words, or else strings. */
  int skip(int at, boolean[] areWords) {
    int next = at;
    for (boolean isWord : areWords) {
      next = skip(next, isWord);
    }
    return next;
  }

  /** The word after the key that starts at a word. */
  int skip(int at, Domain[] domains) {
    int next = at;
    for (Domain domain : domains) {
      next = skip(next, domain);
    }
    return next;
  }

  static int wordsOf(long bytes) {
    return 1 + (int) ((bytes + Long.BYTES - 1) >>> 3);
  }

  void reserve(long count) {
    if (count > words.length - size) {
      grow(size + count);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_WORDS) {
      throw new DataException("a key set holds at most 16 GB of keys");
    }
    words =
        Arrays.copyOf(words, (int) Math.min(MAX_WORDS, Math.max(needed, words.length * 3L / 2)));
  }
}
