package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tests a dictionary's values, and then its indices as integers against the set of those that
 * passed.
 */
final class DictionaryLeaf implements Computation.Evaluator {

  private final Values.Encoded column;
  private final Verdicts verdicts;

  private final ValueTest.@Nullable Sieve passing;
  private final ValueTest.@Nullable Sieve nullValued;

  DictionaryLeaf(Values.Encoded column, ValueTest test, int rows) {
    this.column = column;
    verdicts = new Verdicts(column.values(), test, rows);
    int codes = column.codeCount();
    Verdicts.Table table = verdicts.table();
    passing = table == null ? null : among(table.truth(), rows);
    nullValued =
        table == null || Bits.nextSet(table.nulls(), 0, codes) == codes
            ? null
            : among(table.nulls(), rows);
  }

  /** Keeps the rows with one of these indices. An index outside the dictionary is an error. */
  private ValueTest.Sieve among(long[] codes, int rows) {
    int end = column.codeCount();
    List<IntegerRange> ranges = new ArrayList<>();
    for (int first = Bits.nextSet(codes, 0, end);
        first < end && ranges.size() <= IntegerRange.MAX_APART; ) {
      int next = Bits.nextClear(codes, first, end);
      ranges.add(new IntegerRange(first, next - 1L));
      first = Bits.nextSet(codes, next, end);
    }
    ValueTest.Sieve lookup = (morsel, live) -> Apart.run(() -> lookUp(codes, morsel, live));
    if (end == 0 || ranges.size() > IntegerRange.MAX_APART || !Simd.suits(rows)) {
      return lookup;
    }
    ValueTest.Sieve inDictionary = new IntegerRange(0, end - 1L).open(column.codes());
    ValueTest.Sieve inRanges = IntegerRange.anyOf(ranges).open(column.codes());
    return (morsel, live) -> {
      int words = morsel.wordCount();
      long[] found = Scratch.ofThread().borrowCopy(live, words);
      inDictionary.keep(morsel, found);
      // The lookup names the index that is outside.
      (Arrays.equals(live, 0, words, found, 0, words) ? inRanges : lookup).keep(morsel, live);
      Scratch.ofThread().giveBack(found);
    };
  }

  private void lookUp(long[] codes, Morsel morsel, long[] live) {
    int width = column.codes().width();
    MemorySegment indices =
        Segments.local(column.codes().data().asSlice((long) morsel.firstRow() * width));
    long mask = column.codeMask();
    long end = column.codeCount();
    char[] rows = Scratch.ofThread().rows;
    byte[] flags = Scratch.ofThread().flagsByRow;
    int count = Bits.count(live, morsel.wordCount());
    RowList.decode(live, 0, morsel.wordCount(), count, rows);
    for (int i = 0; i < count; i++) {
      int code = (int) Objects.checkIndex(Segments.integer(indices, width, rows[i]) & mask, end);
      flags[rows[i]] = (byte) (codes[code >>> 6] >>> code & 1);
    }
    Flags.keep(live, 0, morsel.wordCount(), flags);
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    Leaves.separateNulls(column.codes(), morsel, live, nulls);
    if (passing == null) {
      testRowByRow(morsel, live, nulls);
      return;
    }
    if (nullValued != null) {
      long[] found = Scratch.ofThread().borrowCopy(live, morsel.wordCount());
      nullValued.keep(morsel, found);
      Bits.or(nulls, found, morsel.wordCount());
      Scratch.ofThread().giveBack(found);
    }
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
