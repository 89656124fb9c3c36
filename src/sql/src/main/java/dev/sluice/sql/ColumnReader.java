package dev.sluice.sql;

/** Copies rows of an Arrow vector into primitive arrays. */
interface ColumnReader {
  /** Resets {@code out} to a slot for each row, fills it, and returns it. */
  Slots read(Rows rows, Slots out);
}
