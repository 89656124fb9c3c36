package dev.sluice.internal.set;

import dev.sluice.DataException;
import dev.sluice.InvalidStepException;
import dev.sluice.Morsel;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Copies the keys of reference batches, and checks them for duplicates when the index is built. */
public final class KeyCollector {
  /** Where duplicates are allowed, they are dropped once the keys take this many words. */
  private static final long LEAST_WORDS_TO_SIFT = 1 << 20;

  /** And again at this multiple of what was left, so that sifting costs less than the build. */
  private static final int GROWTH_TO_SIFT = 4;

  /** The rows between two looks at whether to sift. */
  private static final int ROWS_TO_SIFT = 16 * Morsel.MAX_ROWS;

  private KeyWords keys = new KeyWords();
  private boolean unique = true;
  private Workers workers = Workers.CALLER;
  private long siftAt = LEAST_WORDS_TO_SIFT;
  private final List<Domain> domains = new ArrayList<>();
  private final Roaring64NavigableMap nullRows = new Roaring64NavigableMap();
  private long rows;

  public void setThreads(int threads) {
    workers = workers.withThreads(threads);
  }

  public void allowDuplicates() {
    unique = false;
  }

  public void add(List<? extends FieldVector> vectors, @Nullable DictionaryProvider dictionaries) {
    if (vectors.isEmpty()
        || vectors.stream()
            .anyMatch(vector -> vector.getValueCount() != vectors.getFirst().getValueCount())) {
      throw new IllegalArgumentException("a key needs one or more columns, all of the same length");
    }
    List<Values> columns =
        vectors.stream().map(vector -> Layouts.of(vector, dictionaries)).toList();
    adoptDomains(columns);
    try {
      addRows(columns, columns.getFirst().length());
    } catch (IndexOutOfBoundsException e) {
      throw Layouts.malformed(vectors, e);
    }
  }

  private void adoptDomains(List<Values> columns) {
    if (domains.isEmpty()) {
      domains.addAll(Collections.nCopies(columns.size(), new Domain.OnlyNull()));
    } else if (domains.size() != columns.size()) {
      throw new IllegalArgumentException(
          "earlier keys had " + domains.size() + " columns, and these have " + columns.size());
    }
    for (int i = 0; i < columns.size(); i++) {
      Domain earlier = domains.get(i);
      Domain domain = Domain.of(Cells.plain(columns.get(i)).type());
      String holds =
          "key column "
              + Fields.name(columns.get(i).vector().getField())
              + " holds "
              + domain.noun();
      if (domain instanceof Domain.Nested) {
        throw new InvalidStepException(holds + ", which cannot be keys");
      }
      if (earlier instanceof Domain.OnlyNull) {
        domains.set(i, domain);
      } else if (!(domain instanceof Domain.OnlyNull) && !KeyValues.sameWords(earlier, domain)) {
        throw new InvalidStepException(
            holds + " of another type than the " + earlier.noun() + " before");
      }
    }
  }

  private void addRows(List<Values> columns, int length) {
    long step = unique ? length : ROWS_TO_SIFT;
    for (long from = 0; from < length; from += step) {
      KeyRows part = new KeyRows(columns, (int) from, (int) Math.min(length, from + step));
      part.appendTo(keys, workers);
      if (unique) {
        part.forEachNull(row -> nullRows.addLong(rows + row));
      } else if (keys.size >= siftAt) {
        keys = KeyIndex.of(keys, domains, workers).keys();
        siftAt = Math.max(LEAST_WORDS_TO_SIFT, (long) GROWTH_TO_SIFT * keys.size);
      }
    }
    rows += length;
  }

  public Keys build() {
    KeyIndex index = KeyIndex.of(keys, domains, workers);
    if (unique && index.size() < rows - nullRows.getLongCardinality()) {
      throw duplicate();
    }
    return new Keys(domains, index);
  }

  /**
   * Building only counts distinct keys. Which one came twice is worked out here, when it matters.
   */
  private DataException duplicate() {
    int[] starts = new KeyTable(keys, domains, workers).firstRepeat();
    return new DataException(
        "the key "
            + KeyValues.text(keys, starts[0], domains)
            + " stands in rows "
            + (rowOf(starts[0]) + 1)
            + " and "
            + (rowOf(starts[1]) + 1)
            + " of the reference; remove one, or allow duplicate keys");
  }

  private long rowOf(int start) {
    Domain[] cells = domains.toArray(new Domain[0]);
    long row = -1;
    for (int at = 0; at <= start; at = keys.skip(at, cells)) {
      do {
        row++;
      } while (nullRows.contains(row));
    }
    return row;
  }
}
