package dev.sluice.internal.gather;

import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * The buffers of a vector that are gathered a morsel at a time, into room that is only estimated. A
 * morsel belongs to one thread at a time.
 */
abstract class Flat {
  final FieldVector vector;
  final boolean[] copied;

  Flat(FieldVector vector, int morsels) {
    this.vector = vector;
    copied = new boolean[morsels];
  }

  /** Looks at some of the rows to come. */
  void sample(MorselRows rows) {}

  /** About how many bytes this many rows take. */
  abstract long estimate(long rows);

  /** Makes room for this many rows, and if {@code boldly}, for their estimated content too. */
  abstract void reserve(long rows, boolean boldly);

  /**
   * Copies a morsel if there is room, and notes that in {@link #copied}.
   *
   * @return false if its place still depends on another thread
   */
  abstract boolean copy(MorselRows rows);

  /** Makes room for all, once every morsel has been offered. */
  void settle() {}

  abstract List<ArrowBuf> buffers(long rows);
}
