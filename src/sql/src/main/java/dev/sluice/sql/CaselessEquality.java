package dev.sluice.sql;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.predicate.StringWords;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The upper or lower case of a column equals a text. Where all the cells are ASCII a change of case
 * keeps their lengths, which rule out most of them, and flips one bit of each letter.
 */
final class CaselessEquality implements DirectTest {
  private static final int CASE_BIT = 'a' ^ 'A';

  private final Expr.Input input;
  private final int length;

  /** The text's bytes, and the bits of them that a cell must share. */
  private final long[] words;

  private final long[] masks;

  private CaselessEquality(Expr.Input input, String text) {
    this.input = input;
    length = text.length();
    words = new long[Math.ceilDiv(length, Long.BYTES)];
    masks = new long[words.length];
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      int shift = i % Long.BYTES * Byte.SIZE;
      words[i / Long.BYTES] |= (long) c << shift;
      masks[i / Long.BYTES] |= (Character.isLetter(c) ? 0xFFL ^ CASE_BIT : 0xFFL) << shift;
    }
  }

  /** The test that a change of case equals a text, if that is ASCII and already has the case. */
  static @Nullable CaselessEquality of(Expr change, String text) {
    boolean reachable =
        change.is("upper")
            ? text.equals(text.toUpperCase(Locale.ROOT))
            : change.is("lower") && text.equals(text.toLowerCase(Locale.ROOT));
    return reachable
            && text.chars().allMatch(c -> c <= Byte.MAX_VALUE)
            && change.arguments().getFirst() instanceof Expr.Input input
        ? new CaselessEquality(input, text)
        : null;
  }

  @Override
  public List<Expr.Input> inputs() {
    return List.of(input);
  }

  @Override
  public boolean suits(List<Values> columns) {
    return columns.getFirst() instanceof Values.Bytes;
  }

  @Override
  public boolean keep(List<Values> columns, int firstRow, long[] live, int wordCount) {
    Values.Bytes column = (Values.Bytes) columns.getFirst();
    int rows = wordCount * Long.SIZE;
    long start = column.offsets().get(firstRow);
    long end = column.offsets().get((long) firstRow + rows);
    if (!Simd.suits(rows) || !isAscii(column.data().asSlice(start, end - start))) {
      return false;
    }
    StringWords cells = new StringWords(column, firstRow, wordCount);
    cells.keepLength(length, false, live);
    for (int k = 0; k < words.length; k++) {
      cells.keepWord(k * Long.BYTES, words[k], masks[k], live);
    }
    return true;
  }

  private static boolean isAscii(MemorySegment segment) {
    MemorySegment bytes = Segments.local(segment);
    int whole = (int) (bytes.byteSize() / Long.BYTES);
    long seen = Segments.paddedLong(segment, 8L * whole);
    for (int i = 0; i < whole; i++) {
      seen |= bytes.get(JAVA_LONG_UNALIGNED, 8L * i);
    }
    return (seen & Utf8.HIGH_BITS) == 0;
  }
}
