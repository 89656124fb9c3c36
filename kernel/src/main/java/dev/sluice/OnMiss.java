package dev.sluice;

/** What a key step does when a row that reaches it has no match. */
public enum OnMiss {
  /** Removes the row and goes on. */
  DROP,
  /** Ends the input at that row and empties the whole output. */
  CLEAR,
  /** Ends the input at that row and keeps the rows before it. */
  STOP
}
