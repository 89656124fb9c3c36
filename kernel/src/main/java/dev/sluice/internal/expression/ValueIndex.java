package dev.sluice.internal.expression;

/** Numbers the distinct values of a column from 1, as far as it has room. */
interface ValueIndex {
  /**
   * Finds the number of each slot's value, or 0. That of an absent slot is any number given so far.
   */
  void lookUp(Slots values, int[] numbers);

  /**
   * The number of a present slot's value: the one that it has, else {@code next}, or 0 if it has no
   * room.
   */
  int add(Slots values, int i, int next);
}
