package dev.sluice.formats.text;

import org.jspecify.annotations.Nullable;

/**
 * A block's number of lines, linked to the counts before it. Parsers count lines as they go, so
 * nothing has to read the whole text just in case a message needs a line number.
 */
final class LineCount {
  private final @Nullable LineCount previous;
  private volatile long count;

  LineCount(long count) {
    this(null, count);
  }

  private LineCount(@Nullable LineCount previous, long count) {
    this.previous = previous;
    this.count = count;
  }

  LineCount next() {
    return new LineCount(this, 0);
  }

  void set(long lines) {
    count = lines;
  }

  long before() {
    long sum = 0;
    for (LineCount earlier = previous; earlier != null; earlier = earlier.previous) {
      sum += earlier.count;
    }
    return sum;
  }
}
