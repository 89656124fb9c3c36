package dev.sluice.sql;

import dev.sluice.sql.Expr.Constant;
import java.util.List;

/** The comparison operators, and IN. */
final class Comparisons {
  private static final int MOST_KEYS = 8;

  private Comparisons() {}

  static void define(Functions f) {
    f.operator("=", call -> compare(call, (in, out) -> equal(in[0], in[1], out)));
    f.operator("<", call -> compare(call, (in, out) -> less(in[0], in[1], out, 0)));
    f.operator(">", call -> compare(call, (in, out) -> less(in[1], in[0], out, 0)));
    f.operator("<=", call -> compare(call, (in, out) -> less(in[1], in[0], out, 1)));
    f.operator(">=", call -> compare(call, (in, out) -> less(in[0], in[1], out, 1)));
    f.operator("==", call -> Functions.bind(call.named("=")));
    f.operator("!>", call -> Functions.bind(call.named("<=")));
    f.operator("!<", call -> Functions.bind(call.named(">=")));
    f.operator("!=", call -> call.invoke("NOT", Functions.bind(call.named("="))));
    f.operator("<>", call -> Functions.bind(call.named("!=")));
    f.operator(
        "<=>",
        call ->
            call.seeingNulls(
                Type.BOOLEAN,
                (in, out, i) -> out.setBoolean(i, Order.equal(in[0], i, in[1], i)),
                comparable(call)));
    f.operator("IS DISTINCT", call -> call.invoke("NOT", Functions.bind(call.named("<=>"))));
    f.operator("BETWEEN", Comparisons::between);
    f.operator("IN", Comparisons::in);
  }

  private static Expr between(Call call) {
    if (call.count() != 3) {
      throw call.invalid("BETWEEN needs a value and two bounds");
    }
    return call.invoke(
        "AND",
        call.invoke(">=", call.arg(0), call.arg(1)),
        call.invoke("<=", call.arg(0), call.arg(2)));
  }

  private static Expr compare(Call call, Kernel kernel) {
    return call.strict(Type.BOOLEAN, kernel, comparable(call).toArray(Expr[]::new));
  }

  private static List<Expr> comparable(Call call) {
    List<Expr> operands = Coercion.operands(call, call.arg(0), call.arg(1));
    Type a = operands.getFirst().type();
    Type b = operands.getLast().type();
    Type common = a.isAtomic() ? Coercion.wider(a, b) : Coercion.tightest(a, b);
    if (common == null && !a.hasShapeOf(b)) {
      throw call.invalid(call.type(0) + " cannot be compared with " + call.type(1));
    }
    call.requireOrdered(a);
    call.requireOrdered(b);
    return operands.stream()
        .map(
            operand ->
                common == null || isStoredAs(operand, common)
                    ? operand
                    : call.cast(operand, common))
        .toList();
  }

  /** Whether casting a computed value to a wider type would only copy it. */
  private static boolean isStoredAs(Expr operand, Type wider) {
    Type type = operand.type();
    return !(operand instanceof Constant)
        && type.isNumeric()
        && type.storage() == wider.storage()
        && type.scale() == wider.scale();
  }

  private static boolean areLongs(Slots a, Slots b) {
    return a.storage == Type.Storage.LONG
        || (a.storage == Type.Storage.DECIMAL && !a.anyWide && !b.anyWide);
  }

  private static void equal(Slots a, Slots b, Slots out) {
    long[] result = out.longs;
    int count = out.count;
    if (areLongs(a, b)) {
      long[] x = a.longs;
      long[] y = b.longs;
      for (int i = 0; i < count; i++) {
        result[i] = isZero(x[i] ^ y[i]);
      }
    } else if (b.uniform && b.has(0) && hasKey(b)) {
      among(a, new long[] {key(b, 0)}, out);
    } else {
      for (int i = 0; i < count; i++) {
        result[i] = out.has(i) && Order.equal(a, i, b, i) ? 1 : 0;
      }
    }
  }

  /** By arithmetic that the JIT can vectorize. */
  private static long isZero(long value) {
    return (~value & (value - 1)) >>> 63;
  }

  /** Whether one word tells a constant from every other value. */
  private static boolean hasKey(Slots constant) {
    return constant.storage == Type.Storage.LONG
        || (constant.storage == Type.Storage.BYTES && constant.length(0) <= Utf8.LONGEST_SHORT);
  }

  private static long key(Slots values, int i) {
    return values.storage == Type.Storage.LONG ? values.longs[i] : Utf8.shortKey(values, i);
  }

  /** Tries every key, which beats hashing a few of them as no branch depends on the data. */
  private static void among(Slots values, long[] keys, Slots out) {
    for (int i = 0; i < out.count; i++) {
      long key = out.has(i) ? key(values, i) : 0;
      long found = 0;
      for (long candidate : keys) {
        found |= isZero(key ^ candidate);
      }
      out.longs[i] = found;
    }
  }

  /** Sets {@code a < b}, or its opposite if {@code flip} is 1. */
  private static void less(Slots a, Slots b, Slots out, long flip) {
    if (areLongs(a, b)) {
      lessLongs(a.longs, b.longs, out.longs, out.count, flip);
    } else if (a.storage == Type.Storage.DOUBLE) {
      lessDoubles(a.doubles, b.doubles, out.longs, out.count, flip);
    } else {
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = out.has(i) ? (Order.compare(a, i, b, i) >>> 31) ^ flip : 0;
      }
    }
  }

  /** The sign of the difference, corrected for overflow: no branch, so the JIT vectorizes it. */
  private static void lessLongs(long[] a, long[] b, long[] result, int count, long flip) {
    for (int i = 0; i < count; i++) {
      long difference = a[i] - b[i];
      result[i] = ((difference ^ ((a[i] ^ b[i]) & (difference ^ a[i]))) >>> 63) ^ flip;
    }
  }

  private static void lessDoubles(double[] a, double[] b, long[] result, int count, long flip) {
    for (int i = 0; i < count; i++) {
      boolean less = Double.isNaN(b[i]) ? !Double.isNaN(a[i]) : a[i] < b[i];
      result[i] = (less ? 1 : 0) ^ flip;
    }
  }

  private static Expr in(Call call) {
    boolean sameShape = call.args().stream().allMatch(item -> item.type().hasShapeOf(call.type(0)));
    List<Expr> operands = sameShape ? call.args() : call.unified(call.args());
    Expr subject = operands.getFirst();
    List<Expr> items = operands.subList(1, operands.size());
    call.requireOrdered(subject.type());
    if (items.isEmpty()) {
      // Only a star that leaves out every field gives no values.
      return call.ignoring(subject, Constant.of(false));
    }
    if (!items.stream().allMatch(item -> item instanceof Constant c && !c.value().failed(0))) {
      return call.invoke(
          "OR", items.stream().map(item -> call.invoke("=", subject, item)).toArray(Expr[]::new));
    }
    List<Slots> present =
        items.stream()
            .map(item -> ((Constant) item).value())
            .filter(value -> value.has(0))
            .toList();
    Kernel probe = probe(subject.type(), present);
    Kernel kernel =
        present.size() == items.size()
            ? probe
            : (in, out) -> {
              probe.apply(in, out);
              for (int i = 0; i < out.count; i++) {
                if (out.has(i) && !out.isTrue(i)) {
                  out.setNull(i);
                }
              }
            };
    return call.node(
        Type.BOOLEAN, new Membership(items, Kernel.nodes(() -> kernel, true)), List.of(subject));
  }

  private static Kernel probe(Type type, List<Slots> constants) {
    if (!constants.isEmpty()
        && constants.size() <= MOST_KEYS
        && constants.stream().allMatch(Comparisons::hasKey)) {
      long[] keys = constants.stream().mapToLong(constant -> key(constant, 0)).toArray();
      return (in, out) -> among(in[0], keys, out);
    }
    ValueSet set = new ValueSet(type, constants.size());
    constants.forEach(constant -> set.add(constant, 0));
    return (in, out) -> {
      for (int i = 0; i < out.count; i++) {
        out.setBoolean(i, out.has(i) && set.contains(in[0], i));
      }
    };
  }

  /** Makes the nodes of an IN, and keeps its constants for {@link Lowering}. */
  record Membership(List<Expr> items, Node.Factory probes) implements Node.Factory {
    @Override
    public Node create(Type type, Node[] arguments) {
      return probes.create(type, arguments);
    }
  }
}
