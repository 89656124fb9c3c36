package dev.sluice.sql;

import java.util.Arrays;

/** The rows of a batch that a node is to compute. Slot i of its result is for row {@code at(i)}. */
final class Rows {
  Batch batch = Batch.EMPTY;
  int count;

  /** The first row if the rows are consecutive, and otherwise -1. */
  int first = -1;

  /** The rows, unless they are consecutive. */
  int[] listed = {};

  /** Whether the rows are known to ascend, as all do but those of a dictionary or list. */
  final boolean ascending;

  Rows() {
    this(true);
  }

  Rows(boolean ascending) {
    this.ascending = ascending;
  }

  Rows range(Batch source, int start, int length) {
    batch = source;
    first = start;
    count = length;
    return this;
  }

  /** Starts an empty list, with room for this many rows. */
  Rows clear(Batch source, int capacity) {
    batch = source;
    first = -1;
    count = 0;
    if (listed.length < capacity) {
      listed = new int[capacity];
    }
    return this;
  }

  void add(int row) {
    if (count == listed.length) {
      listed = Arrays.copyOf(listed, Math.max(16, 2 * count));
    }
    listed[count++] = row;
  }

  boolean isRange() {
    return first >= 0;
  }

  int at(int i) {
    return first >= 0 ? first + i : listed[i];
  }
}
