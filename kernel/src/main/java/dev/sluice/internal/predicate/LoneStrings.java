package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import java.lang.foreign.MemorySegment;

/** Rules out most of a few scattered strings that lack a needle, each with a vector or two. */
record LoneStrings(Values.Bytes column, Needle needle, SearchVectors search) {
  void sift(Morsel morsel, long[] live) {
    Offsets offsets = column.offsets().from(morsel.firstRow());
    MemorySegment data = column.data();
    char[] rows = Scratch.ofThread().rows;
    byte[] flags = Scratch.ofThread().flagsByRow;
    int count = Bits.count(live, morsel.wordCount());
    RowList.decode(live, 0, morsel.wordCount(), count, rows);
    Prefetch.rows(offsets.segment(), offsets.width(), rows, count);
    long lastEnd = data.byteSize() - SearchVectors.overreach() - needle.length();
    int roomy = offsets.from(1).countUpTo(lastEnd, rows, count);

    Apart.run(
        () ->
            search.flagStrings(
                offsets.segment(), offsets.width(), data, needle.length() - 1, rows, roomy, flags));
    for (int i = roomy; i < count; i++) {
      flags[rows[i]] = 1;
    }
    Flags.keep(live, 0, morsel.wordCount(), flags);
  }
}
