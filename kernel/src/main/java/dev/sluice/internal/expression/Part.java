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
    /** The length of the shortest list that has an index. None is as long as the greatest int. */
    public static int lengthNeeded(int index, int first) {
      long length = index >= 0 ? index + 1L - first : first == 1 ? -(long) index : Long.MAX_VALUE;
      return (int) Math.min(length, Integer.MAX_VALUE);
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
