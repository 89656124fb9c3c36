package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.BitmapSet;
import dev.sluice.internal.set.KeyColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests a dictionary's values, and then its indices as integers against the set of those that
 * passed.
 */
final class DictionaryLeaf implements Computation.Evaluator {
  private final Values.Encoded column;
  private final Verdicts verdicts;
  private final ValueTest.Sieve inDictionary;
  private final ValueTest.@Nullable Sieve passing;
  private final ValueTest.@Nullable Sieve nullValued;
  private final long[] scratch;

  DictionaryLeaf(Values.Encoded column, ValueTest test, int rows) {
    this.column = column;
    verdicts = new Verdicts(column.values(), test, rows);
    scratch = Window.newWords(column.length());
    long lastCode =
        Math.min(
            column.values().length() - 1L,
            column.codeMask() > 0
                ? column.codeMask()
                : Bits.lowest(column.codes().width() * Byte.SIZE - 1));
    inDictionary =
        (lastCode < 0 ? ValueTest.NONE : new IntegerRange(0, lastCode)).open(column.codes());
    Verdicts.Table table = verdicts.table();
    passing = table == null ? null : among(table.truth(), (int) lastCode + 1);
    nullValued =
        table == null || Bits.count(table.nulls(), table.nulls().length) == 0
            ? null
            : among(table.nulls(), (int) lastCode + 1);
  }

  private ValueTest.Sieve among(long[] codes, int end) {
    int first = Bits.nextSet(codes, 0, end);
    int next = Bits.nextClear(codes, first, end);
    if (Bits.nextSet(codes, next, end) == end) {
      return (first == end ? ValueTest.NONE : new IntegerRange(first, next - 1))
          .open(column.codes());
    }
    return new KeySieve(
        new BitmapSet(0, codes)
            .probe(List.of(KeyColumn.ofIntegers(column.codes(), column.codeMask()))));
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    Leaves.separateNulls(column.codes(), morsel, live, nulls);
    if (passing == null) {
      testRowByRow(morsel, live, nulls);
      return;
    }
    int words = morsel.wordCount();
    if (!Arrays.equals(live, 0, words, narrowed(inDictionary, morsel, live), 0, words)) {
      throw new IndexOutOfBoundsException(
          "an index lies outside a dictionary of " + column.values().length() + " values");
    }
    if (nullValued != null) {
      long[] found = narrowed(nullValued, morsel, live);
      for (int w = 0; w < words; w++) {
        nulls[w] |= found[w];
      }
    }
    passing.keep(morsel, live);
  }

  private long[] narrowed(ValueTest.Sieve sieve, Morsel morsel, long[] live) {
    System.arraycopy(live, 0, scratch, 0, morsel.wordCount());
    sieve.keep(morsel, scratch);
    return scratch;
  }

  private void testRowByRow(Morsel morsel, long[] live, long[] nulls) {
    for (int w = 0; w < morsel.wordCount(); w++) {
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int index =
            column.indexOf(morsel.firstRow() + w * Long.SIZE + Long.numberOfTrailingZeros(rest));
        verdicts.settle(verdicts.of(index), morsel, w, Long.lowestOneBit(rest), live, nulls);
      }
    }
  }
}
