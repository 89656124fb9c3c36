package dev.sluice.internal.expression;

/** Gives the values of some rows of an Arrow vector, in place where it can. */
interface ColumnReader {
  /** Resets {@code out} to a slot for each row, fills it, and returns it. */
  Slots read(Rows rows, Slots out);
}
