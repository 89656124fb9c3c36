package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Cuts dictionaries down to the values that gathered indices refer to, in their order, and numbers
 * the indices anew.
 */
final class UsedDictionaries {
  /** How many indices are marked between two looks at whether every value is in use. */
  private static final int BLOCK = 1 << 14;

  private record Indices(Values.Encoded column, Output gathered) {}

  /** Several columns may share a dictionary. */
  private final Map<Long, List<Indices>> users = new LinkedHashMap<>();

  /** Adds indices, which must be gathered and in range by the time of {@link #gather}. */
  void add(Values.Encoded column, Output gathered) {
    users
        .computeIfAbsent(column.vector().getField().getDictionary().getId(), _ -> new ArrayList<>())
        .add(new Indices(column, gathered));
  }

  /** The used values of each dictionary, by its id. Gathering one may {@link #add} indices. */
  Map<Long, Output> gather(Workers workers, BiFunction<Values, Picks, Output> gatherer) {
    Map<Long, Output> outputs = new LinkedHashMap<>();
    while (!users.isEmpty()) {
      // No other dictionary that is still to be gathered has indices of the deepest.
      var outermost =
          Collections.max(
              users.entrySet(),
              Comparator.comparingInt(each -> depth(each.getValue().getFirst().column())));
      long id = outermost.getKey();
      List<Indices> columns = outermost.getValue();
      users.remove(id);
      Values values = columns.getFirst().column().values();
      long[] used = new long[Bits.words(values.length())];
      columns.forEach(indices -> mark(indices, used, values.length()));
      Picks picks = new Picks(used, values.length());
      if (picks.nextGap(0) < picks.count()) {
        columns.forEach(indices -> renumber(indices, picks, workers));
      }
      outputs.put(id, gatherer.apply(values, picks));
    }
    return outputs;
  }

  private static int depth(Values values) {
    return 1 + values.children().stream().mapToInt(UsedDictionaries::depth).max().orElse(0);
  }

  private static void mark(Indices indices, long[] used, int valueCount) {
    MemorySegment validity = Segments.local(indices.gathered().segment(0));
    MemorySegment codes = Segments.local(indices.gathered().segment(1));
    int width = indices.column().codes().width();
    long mask = indices.column().codeMask();
    int count = indices.gathered().length;
    int unused = 0;
    for (long from = 0; from < count && unused < valueCount; from += BLOCK) {
      int end = (int) Math.min(count, from + BLOCK);
      for (int row = (int) from; row < end; row++) {
        if (Bits.get(validity, row)) {
          Bits.set(used, (int) (Segments.integer(codes, width, row) & mask));
        }
      }
      unused = Bits.nextClear(used, unused, valueCount);
    }
  }

  private static void renumber(Indices indices, Picks used, Workers workers) {
    int width = indices.column().codes().width();
    long mask = indices.column().codeMask();
    int count = indices.gathered().length;
    used.prepareRanks();
    workers.run(
        Math.ceilDiv(count, BLOCK),
        () ->
            block -> {
              MemorySegment validity = Segments.local(indices.gathered().segment(0));
              MemorySegment codes = Segments.local(indices.gathered().segment(1));
              int end = (int) Math.min(count, (block + 1L) * BLOCK);
              for (int row = block * BLOCK; row < end; row++) {
                long code = Bits.get(validity, row) ? Segments.integer(codes, width, row) : 0;
                Segments.setInteger(codes, width, row, used.rank((int) (code & mask)));
              }
            });
  }
}
