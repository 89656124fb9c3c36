package dev.sluice.sql.functions;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.types.Unsupported;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Every operator and function. One entry, such as {@code add("upper/ucase(text)", ...)}, gives a
 * function its names, its number of arguments, its meaning and its line in the manual.
 */
public final class Functions {
  /** Types a call, and says how to compute it. */
  interface Definition {
    public Expr bind(Call call);
  }

  public record Entry(String group, String signature, int fewest, int most, Definition definition) {
    /** The names that stand before the bracket, apart by slashes. */
    public List<String> names() {
      return List.of(signature.substring(0, signature.indexOf('(')).split("/"));
    }
  }

  private static final Functions ALL = new Functions();

  private final List<Entry> listed = new ArrayList<>();
  private final Map<String, Entry> byName = new HashMap<>();
  private String group = "";

  private Functions() {
    Operators.define(this);
    ComparisonOperators.define(this);
    group("Conditions and NULL", ConditionalFunctions::define);
    group("Casts", CastFunctions::define);
    group("Text", TextFunctions::define);

    group("Text", TextEditFunctions::define);
    group("Patterns", PatternFunctions::define);
    group("Numbers", MathFunctions::define);
    group("Dates", DateFunctions::define);
    group("Times", TimestampFunctions::define);
    group("Formats", TimeFormatFunctions::define);
    group("Arrays, maps and structs", Nested::define);
    group("Arrays, maps and structs", ArrayFunctions::define);
    group("Hashes, encodings and JSON", EncodingFunctions::define);
  }

  private void group(String title, Consumer<Functions> definitions) {
    group = title;
    definitions.accept(this);
  }

  /** In the signature, square brackets mark optional arguments, and three dots any number more. */
  void add(String signature, Definition definition) {
    String parameters = signature.substring(signature.indexOf('(') + 1, signature.length() - 1);
    int optional = parameters.indexOf('[');
    int fewest = count(optional < 0 ? parameters : parameters.substring(0, optional));
    int most = parameters.contains("...") ? Integer.MAX_VALUE : count(parameters);
    Entry entry = new Entry(group, signature, fewest, most, definition);
    listed.add(entry);
    for (String name : entry.names()) {
      byName.put(name, entry);
    }
  }

  private static int count(String parameters) {
    return parameters.isEmpty() ? 0 : parameters.split(",").length;
  }

  void add(String signature, Type result, List<Type> parameters, Kernel.PerRow kernel) {
    add(signature, result, parameters, (Kernel) kernel);
  }

  /** Adds a function that casts its arguments to fixed types, and is NULL where any of them is. */
  void add(String signature, Type result, List<Type> parameters, Kernel kernel) {
    add(
        signature,
        call ->
            call.strict(
                result,
                kernel,
                IntStream.range(0, call.count())
                    .mapToObj(i -> call.arg(i, parameters.get(i)))
                    .toArray(Expr[]::new)));
  }

  /** Adds something that only the grammar can call, and so with the right number of operands. */
  void operator(String name, Definition definition) {
    byName.put(name, new Entry("", name, 0, Integer.MAX_VALUE, definition));
  }

  /** The first of a function's names, so that each of them runs as fast as that one. */
  static String mainName(String name) {
    Entry entry = ALL.byName.get(name);
    return entry == null || entry.group().isEmpty() ? name : entry.names().getFirst();
  }

  public static List<Entry> listed() {
    return List.copyOf(ALL.listed);
  }

  /** Refuses a function that is not here, by name. */
  public static void require(String name, int position) {
    Entry entry = ALL.byName.get(name);
    if (entry == null || entry.group().isEmpty()) {
      List<String> names = ALL.listed.stream().flatMap(each -> each.names().stream()).toList();
      throw new InvalidStepException(
          Unsupported.reason("the function " + name) + suggestion(name, names), position);
    }
  }

  static String suggestion(String name, List<String> known) {
    return Spelling.nearest(name, known).map(near -> "; did you mean " + near + "?").orElse("");
  }

  public static Expr bind(Call call) {
    Entry entry = ALL.byName.get(call.name());
    if (entry == null) {
      throw call.invalid(Unsupported.reason(call.name()));
    }
    if (call.count() < entry.fewest() || call.count() > entry.most()) {
      String parameters = entry.signature().substring(entry.signature().indexOf('('));
      throw call.invalid("wrong number of arguments; write " + call.name() + parameters);
    }
    return entry.definition().bind(call);
  }
}
