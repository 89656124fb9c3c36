package dev.sluice.formats.parquet;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The rows of a row group whose chunks are in work or still to come. Ranges exclude their end. */
final class UnfinishedRows {
  private final NavigableMap<Long, Long> endsByStart = new TreeMap<>();

  UnfinishedRows(long rowCount) {
    endsByStart.put(0L, rowCount);
  }

  synchronized void remove(long from, long to) {
    for (Map.Entry<Long, Long> range;
        (range = endsByStart.lowerEntry(to)) != null && range.getValue() > from; ) {
      endsByStart.remove(range.getKey());
      if (range.getValue() > to) {
        endsByStart.put(to, range.getValue());
      }
      if (range.getKey() < from) {
        endsByStart.put(range.getKey(), from);
      }
    }
  }

  synchronized boolean overlaps(long from, long to) {
    Map.Entry<Long, Long> range = endsByStart.lowerEntry(to);
    return range != null && range.getValue() > from;
  }

  synchronized boolean isEmpty() {
    return endsByStart.isEmpty();
  }
}
