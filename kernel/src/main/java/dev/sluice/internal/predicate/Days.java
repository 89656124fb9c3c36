package dev.sluice.internal.predicate;

import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Finds timestamps in a list of days, which are ranges that are equal or do not overlap. */
final class Days {
  /** Up to this many days, a vector loop for each beats a search for each row. */
  private static final int MAX_SCANS = 16;

  private Days() {}

  static ValueTest anyOf(List<IntegerRange> days) {
    List<IntegerRange> sorted =
        days.stream().distinct().sorted(Comparator.comparingLong(IntegerRange::low)).toList();
    if (sorted.size() <= MAX_SCANS) {
      return IntegerRange.anyOf(sorted);
    }
    long[] starts = sorted.stream().mapToLong(IntegerRange::low).toArray();
    long[] ends = sorted.stream().mapToLong(IntegerRange::high).toArray();
    return values -> {
      Values.Fixed column = (Values.Fixed) values;
      return ValueTest.Sieve.rowByRow(
          (row, _) -> {
            long time = column.integer(row);
            int found = Arrays.binarySearch(starts, time);
            int day = found >= 0 ? found : ~found - 1;
            return day >= 0 && time <= ends[day];
          });
    };
  }
}
