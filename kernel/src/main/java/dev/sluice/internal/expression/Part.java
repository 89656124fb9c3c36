package dev.sluice.internal.expression;

/** A step from a value to a part of it, which a reader takes without reading the rest. */
public sealed interface Part {
  /** A struct's field, or that field of each struct in a list. */
  record Member(int index) implements Part {}

  /** The size of a list, map or text. */
  record Size() implements Part {}

  /**
   * A list's element.
   *
   * @param first the first index; where it is 1, negative ones count from the end
   * @param required whether an index outside the list fails, or gives NULL
   */
  record Element(int index, int first, boolean required) implements Part {
    /** Where an index leads in a range. It may lie outside. */
    public static long place(int index, int first, int start, int end) {
      return (long) index + (first == 1 && index < 0 ? end : start - first);
    }

    public static String outside(int index, int length) {
      return "index "
          + index
          + " is outside an array of "
          + length
          + "; get and try_element_at give NULL instead";
    }
  }
}
