package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.INT;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Part;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.ListParts;
import dev.sluice.internal.function.ListSearch;
import dev.sluice.sql.types.Coercion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes arrays, maps and structs, and reaches into them. */
public final class Nested {
  private Nested() {}

  static void define(Functions f) {
    f.operator("[]", Nested::subscript);
    f.add("array([value, ...])", Nested::array);
    f.add("map([key, value, ...])", Nested::map);
    f.add("named_struct([name, value, ...])", Nested::struct);
    f.add(
        "size/cardinality(collection)",
        c -> size(c, c.type(0).is(Kind.MAP) ? c.arg(0) : c.arg(0, Kind.ARRAY)));
    f.add("array_size(array)", c -> size(c, c.arg(0, Kind.ARRAY)));
    f.add("element_at(collection, key)", c -> elementAt(c, true));
    f.add("try_element_at(collection, key)", c -> elementAt(c, false));
    f.add("get(array, index)", c -> index(c, c.arg(1, INT), 0, false));
    f.add("map_keys(map)", c -> project(c, c.arg(0, Kind.MAP), 0));
    f.add("map_values(map)", c -> project(c, c.arg(0, Kind.MAP), 1));
    f.add(
        "map_contains_key(map, key)",
        c -> c.invoke("array_contains", c.invoke("map_keys", c.arg(0)), c.arg(1)));
  }

  /** A struct's field, that field of each struct in an array, or a map's value. */
  public static Expr member(Call c, String name) {
    Type owner = c.type(0);
    if (owner.is(Kind.MAP)) {
      return lookUp(c.with(c.arg(0), Constant.of(name)));
    }
    Type struct = owner.is(Kind.ARRAY) ? owner.element() : owner;
    if (!struct.is(Kind.STRUCT)) {
      throw c.invalid(owner + " has no fields");
    }
    List<String> names = struct.names();
    int[] exact = IntStream.range(0, names.size()).filter(k -> names.get(k).equals(name)).toArray();
    int[] found =
        exact.length > 0
            ? exact
            : IntStream.range(0, names.size())
                .filter(k -> names.get(k).equalsIgnoreCase(name))
                .toArray();
    if (found.length > 1) {
      throw InvalidStepException.badColumn("more than one field is named " + name, c.position());
    } else if (found.length == 0) {
      throw InvalidStepException.badColumn(
          "there is no field " + name + Functions.suggestion(name, names), c.position());
    }
    return owner.is(Kind.ARRAY) ? project(c, c.arg(0), found[0]) : field(c, found[0]);
  }

  public static Expr field(Call c, int index) {
    Type type = c.type(0).children().get(index);
    return c.arg(0) instanceof Expr.Input input
        ? input.part(type, new Part.Member(index))
        : c.strictEach(type, Traits.total(1), () -> ListParts.field(index), c.arg(0));
  }

  /** One field of each struct in a list. */
  private static Expr project(Call c, Expr list, int field) {
    Type type = Type.array(list.type().element().children().get(field));
    return list instanceof Expr.Input input
        ? input.part(type, new Part.Member(field))
        : c.strictEach(type, Traits.total(3), () -> ListParts.fieldOfEach(field), list);
  }

  private static Expr subscript(Call c) {
    Type owner = c.type(0);
    if (owner.is(Kind.MAP)) {
      return lookUp(c);
    } else if (c.type(1).is(Kind.STRING) && c.arg(1) instanceof Constant name && name.isPresent()) {
      return member(c, name.value().string(0));
    }
    return index(c, Operators.whole(c.with(c.arg(1))), 0, true);
  }

  private static Expr elementAt(Call c, boolean required) {
    if (c.type(0).is(Kind.MAP)) {
      Type key = Coercion.tightest(c.type(0).key(), c.type(1));
      if (key == null) {
        throw c.wrongType(1, c.type(0).key().toString());
      }
      return lookUp(c.with(c.cast(c.arg(0), Type.map(key, c.type(0).value())), c.arg(1)));
    } else if (!c.type(1).isIntegral() || c.type(1).is(Kind.BIGINT)) {
      throw c.wrongType(1, "INT");
    }
    return index(c, c.arg(1), 1, required);
  }

  /** Where the first index is 1, negative ones count from the end. */
  private static Expr index(Call c, Expr index, int first, boolean required) {
    Expr array = c.arg(0, Kind.ARRAY);
    boolean valid = first == 0;
    if (index instanceof Constant known && known.isPresent()) {
      int given = known.value().intAt(0);
      valid |= given != 0;
      if (valid && array instanceof Expr.Input input) {
        return input.part(array.type().element(), new Part.Element(given, first, required));
      }
    }
    return c.strictEach(
        array.type().element(),
        Traits.total(4).failing(required || !valid),
        () -> ListParts.element(c.name(), first, required),
        array,
        index);
  }

  private static Expr lookUp(Call c) {
    c.requireOrdered(c.type(0).key());
    Expr key = c.arg(1, c.type(0).key());
    return c.strictEach(
        c.type(0).value(), ListSearch.TRAITS, () -> ListSearch.of(key).lookUp(), c.arg(0), key);
  }

  private static Expr size(Call c, Expr collection) {
    return collection instanceof Expr.Input input
        ? input.part(INT, Expr.Input.SIZE)
        : c.strict(INT, ListParts.SIZE, collection);
  }

  private static Expr array(Call c) {
    List<Expr> items = c.unified(c.args());
    return c.seeingNulls(
        Type.array(typeOf(items)),
        Kernel.perRow(
                (in, out, i) -> {
                  out.begin(i);
                  for (Slots item : in) {
                    out.appendElement(i, item, i);
                  }
                })
            .total(4 * items.size()),
        items);
  }

  private static Type typeOf(List<Expr> items) {
    return items.isEmpty() ? Type.VOID : items.getFirst().type();
  }

  /** Every other argument. */
  private static List<Expr> alternate(Call c, int first) {
    if (c.count() % 2 != 0) {
      throw c.invalid(c.name() + " takes its arguments in pairs");
    }
    return IntStream.range(0, c.count() / 2).mapToObj(k -> c.arg(2 * k + first)).toList();
  }

  private static Expr map(Call c) {
    List<Expr> parts = new ArrayList<>(c.unified(alternate(c, 0)));
    List<Expr> values = c.unified(alternate(c, 1));
    Type type = Type.map(typeOf(parts), typeOf(values));
    c.requireOrdered(type.key());
    parts.addAll(values);
    return c.seeingNulls(
        type,
        (in, out, i) -> {
          Slots[] entries = out.elements().children;
          out.begin(i);
          for (int k = 0; k < values.size(); k++) {
            if (!in[k].has(i)
                || ListSearch.indexOf(entries[0], out.starts[i], out.ends[i], in[k], i)
                    < out.ends[i]) {
              throw new RowFailure("a map's keys must be distinct, and not NULL");
            }
            int entry = out.addElement(i);
            entries[0].copy(entry, in[k], i);
            if (entries[0].type.isFloating()) {
              entries[0].doubles[entry] += 0.0; // Spark has no key -0.0.
            }
            entries[1].copy(entry, in[values.size() + k], i);
          }
        },
        parts);
  }

  private static Expr struct(Call c) {
    List<Expr> fields = alternate(c, 1);
    List<String> names = new ArrayList<>();
    for (int k = 0; k < c.count(); k += 2) {
      if (!c.type(k).is(Kind.STRING) || !c.constant(k, Type.STRING).has(0)) {
        throw c.wrongType(k, "a name");
      }
      names.add(c.constant(k, Type.STRING).string(0));
    }
    return c.seeingNulls(
        Type.struct(names, fields.stream().map(Expr::type).toList()),
        Kernel.perRow(
                (in, out, i) -> {
                  for (int k = 0; k < in.length; k++) {
                    out.children[k].copy(i, in[k], i);
                  }
                })
            .total(2 * fields.size()),
        fields);
  }
}
