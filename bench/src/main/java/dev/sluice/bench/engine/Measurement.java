package dev.sluice.bench.engine;

import java.util.Map;

/**
 * One engine's median time on one case.
 *
 * @param rows how many rows it kept
 * @param extras other figures, under the names that this class defines
 */
public record Measurement(
    String name,
    Engine engine,
    String version,
    int threads,
    double millis,
    long rows,
    Map<String, Double> extras) {

  /** The row count of something that filters nothing. */
  public static final long NO_ROWS = -1;

  /** Rows in the table. */
  public static final String INPUT_ROWS = "inputRows";

  /** Bytes that one run allocates on the Java heap. */
  public static final String GARBAGE = "garbage";

  /** Heap bytes that a stream allocates for each batch, beyond what its source does. */
  public static final String BATCH_GARBAGE = "batchGarbage";

  /** Heap bytes that a stream allocates for each row. */
  public static final String ROW_GARBAGE = "rowGarbage";

  /** The least that the output can take. */
  public static final String OUTPUT_BYTES = "outputBytes";

  /** The part of a stream's time that its source takes. */
  public static final String SOURCE_MILLIS = "sourceMillis";

  /** The part of a floor that is reading. */
  public static final String READ_MILLIS = "readMillis";

  /** The most bytes held by the kernel's allocator, or by a process besides mapped files. */
  public static final String PEAK_MEMORY = "peakMemory";

  /** The same figures, for another case. */
  Measurement named(String other) {
    return new Measurement(other, engine, version, threads, millis, rows, extras);
  }

  /** The named figure, or NaN. */
  public double extra(String figure) {
    return extras.getOrDefault(figure, Double.NaN);
  }
}
