package dev.sluice.sql;

/** One operation of a running expression, with its scratch. It belongs to one thread at a time. */
interface Node {
  /** The result is good until the next call, and must not be changed. */
  Slots evaluate(Rows rows);

  /** Makes a node from its result type and its arguments' nodes. */
  interface Factory {
    Node create(Type type, Node[] arguments);
  }
}
