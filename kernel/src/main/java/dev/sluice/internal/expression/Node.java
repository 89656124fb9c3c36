package dev.sluice.internal.expression;

/** One operation of a running expression, with its scratch. It belongs to one thread at a time. */
public interface Node {
  /** The result is good until the next call, and its values must not be changed. */
  Slots evaluate(Rows rows);
}
