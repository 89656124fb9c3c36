package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.BOOLEAN;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.ListOrder;
import dev.sluice.internal.function.ListParts;
import dev.sluice.internal.function.ListSearch;
import dev.sluice.sql.types.Coercion;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that search and rearrange arrays. */
final class ArrayFunctions {
  private static final Traits ONE_PASS = Traits.total(8);

  private ArrayFunctions() {}

  static void define(Functions f) {
    f.add("array_contains(array, value)", ArrayFunctions::contains);
    f.add("array_position(array, value)", ArrayFunctions::position);
    f.add("arrays_overlap(a, b)", ArrayFunctions::overlap);
    f.add("array_min(array)", c -> extreme(c, false));
    f.add("array_max(array)", c -> extreme(c, true));
    f.add("array_distinct(array)", ArrayFunctions::distinct);
    f.add("sort_array(array[, ascending])", ArrayFunctions::sort);
    f.add("slice(array, start, length)", ArrayFunctions::slice);
    f.add(
        "array_join(array, separator[, forNull])",
        c ->
            c.count() == 2
                ? c.strict(STRING, ListParts.JOIN, texts(c, 0), c.arg(1, Kind.STRING))
                : c.strict(
                    STRING,
                    ListParts.JOIN,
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

  /** The type in which an array is searched for a value, by some rule for their common type. */
  private static Type soughtType(Call c, BiFunction<Type, Type, @Nullable Type> common) {
    Type element = ordered(c).type().element();
    boolean readsText =
        element.is(Kind.STRING) != c.type(1).is(Kind.STRING)
            && !element.is(Kind.VOID)
            && !c.type(1).is(Kind.VOID);
    Type type = common.apply(element, c.type(1));
    if (type == null || type.is(Kind.VOID) || readsText) {
      throw c.mismatch();
    }
    return type;
  }

  private static Expr contains(Call c) {
    Type type = soughtType(c, Coercion::wider);
    if (c.type(1).is(Kind.VOID)) {
      throw c.mismatch();
    }
    Expr value = c.cast(c.arg(1), type);
    // An array that is written out need not be made. But IN stops early, and could miss a failure.
    List<Expr> items = writtenItems(c.arg(0)).stream().map(item -> c.cast(item, type)).toList();
    if (!items.isEmpty() && type.children().isEmpty() && items.stream().noneMatch(Expr::canFail)) {
      return c.invoke("IN", Stream.concat(Stream.of(value), items.stream()).toArray(Expr[]::new));
    }
    return c.strictEach(
        BOOLEAN,
        ListSearch.TRAITS,
        () -> ListSearch.of(value).contains(),
        c.cast(c.arg(0), Type.array(type)),
        value);
  }

  private static List<? extends Expr> writtenItems(Expr array) {
    if (array instanceof Constant constant && constant.isPresent()) {
      return ListSearch.elementsOf(constant);
    }
    return array.is("array") ? array.arguments() : List.of();
  }

  private static Expr position(Call c) {
    Type type = soughtType(c, Coercion::tightest);
    Expr value = c.cast(c.arg(1), type);
    return c.strictEach(
        BIGINT,
        ListSearch.TRAITS,
        () -> ListSearch.of(value).position(),
        c.cast(c.arg(0), Type.array(type)),
        value);
  }

  private static Expr overlap(Call c) {
    Type type = Coercion.tightest(ordered(c).type(), c.arg(1, Kind.ARRAY).type());
    if (type == null) {
      throw c.mismatch();
    }
    // A constant goes second. One that is NULL or has failed settles the row, and keeps its place.
    int second = c.cast(c.arg(0), type) instanceof Constant first && first.isPresent() ? 0 : 1;
    Expr sought = c.cast(c.arg(second), type);
    return c.strictEach(
        BOOLEAN,
        ListSearch.TRAITS,
        () -> ListSearch.ofAnyIn(sought).overlaps(),
        c.cast(c.arg(1 - second), type),
        sought);
  }

  private static Expr extreme(Call c, boolean greatest) {
    Expr array = ordered(c);
    return c.strictEach(array.type().element(), ONE_PASS, () -> ListOrder.extreme(greatest), array);
  }

  private static Expr distinct(Call c) {
    Expr array = ordered(c);
    return c.strictEach(
        array.type(), Traits.total(30), () -> ListOrder.distinct(array.type().element()), array);
  }

  private static Expr sort(Call c) {
    Expr array = ordered(c);
    Constant ascending =
        c.count() == 1
            ? Constant.of(true)
            : new Constant(c.constant(1, BOOLEAN), false, c.position());
    return c.strictEach(array.type(), Traits.total(50), ListOrder::sort, array, ascending);
  }

  private static Expr slice(Call c) {
    Expr array = c.arg(0, Kind.ARRAY);
    Expr start = c.arg(1, INT);
    Expr length = c.arg(2, INT);
    boolean valid =
        start instanceof Constant first
            && first.value().longs[0] != 0
            && length instanceof Constant count
            && count.value().longs[0] >= 0;
    return c.strict(
        array.type(), valid ? ListParts.SLICE.total(2) : ListParts.SLICE, array, start, length);
  }

  static Expr reverse(Call c) {
    return c.strictEach(c.type(0), ONE_PASS, ListParts::reverse, c.arg(0));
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
