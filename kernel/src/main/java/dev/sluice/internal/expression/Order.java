package dev.sluice.internal.expression;

/**
 * The total order of values: NaN is greatest and equals itself, -0.0 equals 0.0, and a nested NULL
 * is least.
 */
public final class Order {
  private Order() {}

  public static int compare(Slots a, int i, Slots b, int j) {
    if (!a.has(i) || !b.has(j)) {
      return Boolean.compare(a.has(i), b.has(j));
    }
    return switch (a.storage) {
      case LONG -> Long.compare(a.longs[i], b.longs[j]);
      case DECIMAL ->
          a.longs[i] == Slots.WIDE || b.longs[j] == Slots.WIDE
              ? a.decimal(i).compareTo(b.decimal(j))
              : Long.compare(a.longs[i], b.longs[j]);
      case DOUBLE -> Double.compare(a.doubles[i] + 0.0, b.doubles[j] + 0.0);
      case BYTES -> Utf8.compare(a, i, b, j);
      case LIST -> {
        int order = 0;
        for (int k = 0; order == 0 && k < Math.min(a.length(i), b.length(j)); k++) {
          order = compare(a.elements(), a.starts[i] + k, b.elements(), b.starts[j] + k);
        }
        yield order != 0 ? order : Integer.compare(a.length(i), b.length(j));
      }
      case STRUCT -> {
        int order = 0;
        for (int k = 0; order == 0 && k < a.children.length; k++) {
          order = compare(a.children[k], i, b.children[k], j);
        }
        yield order;
      }
    };
  }

  public static boolean equal(Slots a, int i, Slots b, int j) {
    return (a.storage == Type.Storage.BYTES && a.has(i) && b.has(j))
        ? Utf8.equal(a, i, b, j)
        : compare(a, i, b, j) == 0;
  }

  /** The same for equal values. It is not mixed. */
  static long hash(Slots values, int i) {
    if (!values.has(i)) {
      return 0;
    }
    long hash = 0;
    switch (values.storage) {
      case LONG -> hash = values.longs[i];
      case DECIMAL ->
          hash = values.longs[i] == Slots.WIDE ? values.decimal(i).hashCode() : values.longs[i];
      case DOUBLE -> hash = Double.hashCode(values.doubles[i] + 0.0);
      case BYTES -> {
        hash = Utf8.head(values, i);
        for (int at = values.starts[i] + Long.BYTES; at < values.ends[i]; at += Long.BYTES) {
          hash =
              Long.rotateLeft(1_000_003 * hash, 29)
                  + Utf8.head(values.bytes, at, values.ends[i] - at);
        }
      }
      case LIST -> {
        for (int k = values.starts[i]; k < values.ends[i]; k++) {
          hash = 1_000_003 * hash + hash(values.elements(), k);
        }
      }
      case STRUCT -> {
        for (Slots field : values.children) {
          hash = 1_000_003 * hash + hash(field, i);
        }
      }
    }
    return hash;
  }
}
