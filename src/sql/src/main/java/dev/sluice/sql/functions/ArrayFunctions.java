package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.BOOLEAN;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.expression.ValueSet;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.types.Coercion;
import java.util.stream.IntStream;

/** Functions that search and rearrange arrays. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  static void define(Functions f) {
    f.add("array_contains(array, value)", c -> search(c, BOOLEAN, ArrayFunctions::contains));
    f.add(
        "array_position(array, value)",
        c ->
            search(
                c,
                BIGINT,
                (in, out, i) -> out.longs[i] = Math.max(0, indexOf(in, i) - in[0].starts[i] + 1)));
    f.add("arrays_overlap(a, b)", ArrayFunctions::overlap);
    f.add("array_min(array)", c -> extreme(c, -1));
    f.add("array_max(array)", c -> extreme(c, 1));
    f.add(
        "array_distinct(array)",
        c -> c.strict(ordered(c).type(), ArrayFunctions::distinct, ordered(c)));
    f.add(
        "sort_array(array[, ascending])",
        c ->
            c.strict(
                ordered(c).type(),
                ArrayFunctions::sort,
                ordered(c),
                c.count() == 1
                    ? Constant.of(true)
                    : new Constant(c.constant(1, BOOLEAN), false, c.position())));
    f.add(
        "slice(array, start, length)",
        c ->
            c.strict(
                c.arg(0, Kind.ARRAY).type(),
                Kernel.slicing(ArrayFunctions::slice),
                c.arg(0, Kind.ARRAY),
                c.arg(1, INT),
                c.arg(2, INT)));
    f.add(
        "array_join(array, separator[, forNull])",
        c ->
            c.count() == 2
                ? c.strict(STRING, ArrayFunctions::join, texts(c, 0), c.arg(1, Kind.STRING))
                : c.strict(
                    STRING,
                    ArrayFunctions::join,
                    texts(c, 0),
                    c.arg(1, Kind.STRING),
                    c.arg(2, Kind.STRING)));
  }

  static Expr texts(Call c, int i) {
    if (!Coercion.accepts(STRING, c.arg(i, Kind.ARRAY).type().element())) {
      throw c.wrongType(i, "ARRAY<STRING>");
    }
    return c.cast(c.arg(i), Type.array(STRING));
  }

  private static Expr ordered(Call c) {
    c.requireOrdered(c.type(0));
    return c.arg(0, Kind.ARRAY);
  }

  /** The first of a range of items that equals a value, or -1. */
  static int indexOf(Slots items, int start, int end, Slots value, int i) {
    for (int k = start; k < end; k++) {
      if (Order.equal(items, k, value, i)) {
        return k;
      }
    }
    return -1;
  }

  private static int indexOf(Slots[] in, int i) {
    return indexOf(in[0].elements(), in[0].starts[i], in[0].ends[i], in[1], i);
  }

  private static Expr search(Call c, Type result, Kernel.PerRow kernel) {
    Type element = ordered(c).type().element();
    boolean readsText =
        element.is(Kind.STRING) != c.type(1).is(Kind.STRING)
            && !element.is(Kind.VOID)
            && !c.type(1).is(Kind.VOID);
    Type type =
        result.is(Kind.BOOLEAN)
            ? Coercion.wider(element, c.type(1))
            : Coercion.tightest(element, c.type(1));
    if (type == null
        || type.is(Kind.VOID)
        || readsText
        || (result.is(Kind.BOOLEAN) && c.type(1).is(Kind.VOID))) {
      throw c.mismatch();
    }
    return c.strict(result, kernel, c.cast(c.arg(0), Type.array(type)), c.cast(c.arg(1), type));
  }

  private static void contains(Slots[] in, Slots out, int i) {
    out.setBoolean(i, indexOf(in, i) >= 0);
    if (!out.isTrue(i) && hasNull(in[0], i)) {
      out.setNull(i);
    }
  }

  private static boolean hasNull(Slots array, int i) {
    for (int k = array.starts[i]; k < array.ends[i]; k++) {
      if (!array.elements().has(k)) {
        return true;
      }
    }
    return false;
  }

  private static Expr overlap(Call c) {
    Type type = Coercion.tightest(ordered(c).type(), c.arg(1, Kind.ARRAY).type());
    if (type == null) {
      throw c.mismatch();
    }
    return c.strict(
        BOOLEAN,
        (in, out, i) -> {
          ValueSet first = new ValueSet(type.element(), in[0].length(i));
          for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
            first.add(in[0].elements(), k);
          }
          boolean found = false;
          for (int k = in[1].starts[i]; k < in[1].ends[i] && !found; k++) {
            found = in[1].elements().has(k) && first.contains(in[1].elements(), k);
          }
          out.setBoolean(i, found);
          if (!found
              && in[0].length(i) > 0
              && in[1].length(i) > 0
              && (hasNull(in[0], i) || hasNull(in[1], i))) {
            out.setNull(i);
          }
        },
        c.cast(c.arg(0), type),
        c.cast(c.arg(1), type));
  }

  private static Expr extreme(Call c, int sign) {
    return c.strict(
        ordered(c).type().element(),
        (in, out, i) -> {
          Slots items = in[0].elements();
          int best = -1;
          for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
            if (items.has(k) && (best < 0 || sign * Order.compare(items, k, items, best) > 0)) {
              best = k;
            }
          }
          if (best < 0) {
            out.setNull(i);
          } else {
            out.copy(i, items, best);
          }
        },
        c.arg(0));
  }

  private static void distinct(Slots[] in, Slots out, int i) {
    ValueSet seen = new ValueSet(out.type.element(), in[0].length(i));
    out.begin(i);
    for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
      if (seen.add(in[0].elements(), k)) {
        out.appendElement(i, in[0].elements(), k);
        if (out.type.element().isFloating()) {
          // Spark drops the sign of a zero here.
          out.elements().doubles[out.ends[i] - 1] += 0.0;
        }
      }
    }
  }

  private static void sort(Slots[] in, Slots out, int i) {
    Slots items = in[0].elements();
    int sign = in[1].isTrue(i) ? 1 : -1;
    out.begin(i);
    IntStream.range(in[0].starts[i], in[0].ends[i])
        .boxed()
        .sorted((a, b) -> sign * Order.compare(items, a, items, b))
        .forEachOrdered(k -> out.appendElement(i, items, k));
  }

  private static void slice(Slots[] in, Slots out, int i) {
    long start = in[1].longs[i];
    if (start == 0 || in[2].longs[i] < 0) {
      throw new RowFailure(
          "slice counts from 1 or back from -1, and its length cannot be negative");
    }
    long from = start > 0 ? in[0].starts[i] + start - 1 : in[0].ends[i] + start;
    int end = in[0].ends[i];
    int first = from < in[0].starts[i] || from > end ? end : (int) from;
    out.setRange(i, first, (int) Math.min(end, first + in[2].longs[i]));
  }

  private static void join(Slots[] in, Slots out, int i) {
    Slots items = in[0].elements();
    out.begin(i);
    boolean started = false;
    for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
      boolean replaced = !items.has(k) && in.length == 3;
      started = TextEdits.join(out, i, in[1], started, replaced ? in[2] : items, replaced ? i : k);
    }
  }

  static Expr reverse(Call c) {
    return c.strict(
        c.type(0),
        (in, out, i) -> {
          out.begin(i);
          for (int k = in[0].ends[i] - 1; k >= in[0].starts[i]; k--) {
            out.appendElement(i, in[0].elements(), k);
          }
        },
        c.arg(0));
  }

  static Expr concat(Call c) {
    Expr[] arrays = c.unified(c.args()).toArray(Expr[]::new);
    return c.strict(
        arrays[0].type(),
        (in, out, i) -> {
          out.begin(i);
          for (Slots array : in) {
            for (int k = array.starts[i]; k < array.ends[i]; k++) {
              out.appendElement(i, array.elements(), k);
            }
          }
        },
        arrays);
  }
}
