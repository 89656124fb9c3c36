package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.BitmapSet;
import dev.sluice.internal.set.KeyColumn;
import java.util.ArrayList;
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

  DictionaryLeaf(Values.Encoded column, ValueTest test, int rows) {
    this.column = column;
    verdicts = new Verdicts(column.values(), test, rows);
    int codes = column.codeCount();
    inDictionary =
        (codes == 0 ? ValueTest.NONE : new IntegerRange(0, codes - 1L)).open(column.codes());
    Verdicts.Table table = verdicts.table();
    passing = table == null ? null : among(table.truth(), codes);
    nullValued =
        table == null || Bits.nextSet(table.nulls(), 0, codes) == codes
            ? null
            : among(table.nulls(), codes);
  }

  private ValueTest.Sieve among(long[] codes, int end) {
    List<IntegerRange> ranges = new ArrayList<>();
    for (int first = Bits.nextSet(codes, 0, end); first < end; ) {
      if (ranges.size() == IntegerRange.MAX_APART) {
        return new BlockSieve(
            new BitmapSet(0, codes)
                .probe(List.of(KeyColumn.ofIntegers(column.codes(), column.codeMask()))));
      }
      int next = Bits.nextClear(codes, first, end);
      ranges.add(new IntegerRange(first, next - 1L));
      first = Bits.nextSet(codes, next, end);
    }
    return IntegerRange.anyOf(ranges).open(column.codes());
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    Leaves.separateNulls(column.codes(), morsel, live, nulls);
    if (passing == null) {
      testRowByRow(morsel, live, nulls);
      return;
    }
    int words = morsel.wordCount();
    long[] found = Scratch.ofThread().borrowCopy(live, words);
    inDictionary.keep(morsel, found);
    if (!Arrays.equals(live, 0, words, found, 0, words)) {
      throw new IndexOutOfBoundsException(
          "an index lies outside a dictionary of " + column.values().length() + " values");
    }
    if (nullValued != null) {
      nullValued.keep(morsel, found);
      Bits.or(nulls, found, words);
    }
    Scratch.ofThread().giveBack(found);
    passing.keep(morsel, live);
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
