package dev.sluice.sql.bind;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.functions.Call;
import dev.sluice.sql.functions.CastFunctions;
import dev.sluice.sql.functions.Functions;
import dev.sluice.sql.functions.Nested;
import dev.sluice.sql.parse.Grammar;
import dev.sluice.sql.parse.Syntax;
import dev.sluice.sql.types.ArrowTypes;
import dev.sluice.sql.types.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Resolves the names in {@link Syntax} against a schema, and types it. */
public final class Binder {
  /** A column of a select list. */
  public record Output(String name, Expr expression) {}

  /** The functions that may be written with no brackets, unless a column has their name. */
  private static final Set<String> BARE_FUNCTIONS = Set.of("current_date", "current_timestamp");

  private final Schema schema;
  private final @Nullable DictionaryProvider dictionaries;
  private final Session session;
  private final ColumnNames names;
  private final List<Output> aliases = new ArrayList<>();

  /** Each WHEN shares its CASE's subject, so binding that anew would double the work per level. */
  private final IdentityHashMap<Syntax, Expr> bound = new IdentityHashMap<>();

  private boolean aliasesFirst;

  public Binder(Schema schema, @Nullable DictionaryProvider dictionaries, Session session) {
    this.schema = schema;
    this.dictionaries = dictionaries;
    this.session = session;
    names = new ColumnNames(schema);
  }

  /** Binds one item of a select list. Later items may use its alias, if no column has the name. */
  public List<Output> select(String text) {
    Syntax.Named item = Grammar.expression(text);
    if (item.expression() instanceof Syntax.Star star) {
      return expand(star, item.alias());
    }
    Expr expression = checked(bind(item.expression()));
    if (item.alias() != null) {
      aliases.add(new Output(item.alias(), expression));
      return List.of(aliases.getLast());
    }
    Syntax bare = item.expression();
    while (bare instanceof Syntax.Conversion conversion) {
      bare = conversion.operand();
    }
    String name = Syntax.nameOf(bare);
    return List.of(new Output(name != null ? name : text.strip(), expression));
  }

  /** Binds a condition, in which the aliases selected so far hide the columns. */
  public Expr condition(String text) {
    aliasesFirst = true;
    Syntax.Named parsed = Grammar.expression(text);
    if (parsed.alias() != null) {
      throw new InvalidStepException(
          "syntax error at " + Spelling.quote(parsed.alias()),
          Math.max(0, text.lastIndexOf(parsed.alias())));
    }
    Expr condition = bind(parsed.expression());
    // A column that has no type yet may turn out to be boolean, but a bare NULL may not.
    boolean untyped =
        condition.type().is(Type.Kind.VOID) && condition.soleColumn() != Expr.NO_COLUMN;
    if (!condition.type().is(Type.Kind.BOOLEAN) && !untyped) {
      throw new InvalidStepException(
          "a condition must be BOOLEAN, but this is " + condition.type(), 0);
    }
    return checked(call("CAST", List.of(), 0).cast(condition, Type.BOOLEAN));
  }

  /** As in Spark, a constant that fails is an error at once, unless it lies in a branch. */
  private static Expr checked(Expr expression) {
    Constant failed = Call.failedConstant(expression);
    if (failed != null) {
      throw new InvalidStepException(failed.value().reason(0), failed.position());
    }
    return expression;
  }

  private Expr bind(Syntax syntax) {
    Expr known = bound.get(syntax);
    if (known == null) {
      known = bindOnce(syntax);
      bound.put(syntax, known);
    }
    return known;
  }

  private Expr bindOnce(Syntax syntax) {
    return switch (syntax) {
      case Syntax.Value value -> value.constant();
      case Syntax.Name name -> resolve(name);
      case Syntax.Member member ->
          Nested.member(call(".", List.of(bind(member.owner())), member.position()), member.name());
      case Syntax.Conversion c ->
          CastFunctions.explicit(
              call("CAST", List.of(bind(c.operand())), c.position()), c.type(), c.orNull());
      case Syntax.Invocation invocation -> {
        List<Expr> arguments = new ArrayList<>();
        for (Syntax argument : invocation.arguments()) {
          if (argument instanceof Syntax.Star star && arguments.size() >= invocation.starsFrom()) {
            expand(star, null).forEach(output -> arguments.add(output.expression()));
          } else {
            arguments.add(bind(argument));
          }
        }
        yield Functions.bind(
            Nanoseconds.inComparison(
                call(invocation.name(), arguments, invocation.position()), schema, dictionaries));
      }
      case Syntax.Struct struct -> struct(struct);
      case Syntax.Star star ->
          throw new InvalidStepException("* cannot stand here", star.position());
    };
  }

  private Expr struct(Syntax.Struct struct) {
    List<Output> fields = new ArrayList<>();
    int place = 0;
    for (Syntax.Named field : struct.fields()) {
      place++;
      if (field.expression() instanceof Syntax.Star star) {
        fields.addAll(expand(star, field.alias()));
      } else {
        String name =
            field.alias() != null ? field.alias() : Syntax.fieldNameOf(field.expression());
        fields.add(new Output(name != null ? name : "col" + place, bind(field.expression())));
      }
    }
    List<Expr> pairs =
        fields.stream()
            .flatMap(field -> Stream.of(Constant.of(field.name()), field.expression()))
            .toList();
    return Functions.bind(call("named_struct", pairs, struct.position()));
  }

  private Call call(String name, List<Expr> arguments, int position) {
    return new Call(name, arguments, position, session, false);
  }

  private Expr resolve(Syntax.Name name) {
    List<Output> matches =
        aliases.stream().filter(alias -> alias.name().equalsIgnoreCase(name.name())).toList();
    if (!matches.isEmpty() && (aliasesFirst || !hasColumn(name))) {
      if (matches.size() > 1) {
        throw InvalidStepException.badColumn(
            "more than one alias is named " + name.name(), name.position());
      }
      return matches.getFirst().expression();
    }
    String lower = name.name().toLowerCase(Locale.ROOT);
    if (BARE_FUNCTIONS.contains(lower) && !hasColumn(name)) {
      return Functions.bind(call(lower, List.of(), name.position()));
    }
    try {
      return column(names.indexOf(name.name(), -1));
    } catch (InvalidStepException e) {
      throw e.at(name.position());
    }
  }

  private boolean hasColumn(Syntax.Name name) {
    return schema.getFields().stream()
        .anyMatch(field -> name.name().equalsIgnoreCase(field.getName()));
  }

  private Expr column(int index) {
    return new Expr.Input(
        ArrowTypes.typeOf(schema.getFields().get(index), dictionaries), index, List.of());
  }

  private List<Output> expand(Syntax.Star star, @Nullable String alias) {
    if (alias != null) {
      throw new InvalidStepException("* cannot have an alias", star.position());
    }
    List<Output> all = new ArrayList<>();
    if (star.owner() == null) {
      for (int i = 0; i < schema.getFields().size(); i++) {
        all.add(new Output(ArrowTypes.nameOf(schema.getFields().get(i)), column(i)));
      }
    } else {
      Call owner = call(".*", List.of(bind(star.owner())), star.position());
      List<String> fields = owner.arg(0, Type.Kind.STRUCT).type().names();
      for (int i = 0; i < fields.size(); i++) {
        all.add(new Output(fields.get(i), Nested.field(owner, i)));
      }
    }
    List<Output> kept = new ArrayList<>(all);
    Set<String> seen = new HashSet<>();
    for (Syntax.Name name : star.except()) {
      if (!seen.add(name.name())) {
        throw new InvalidStepException("EXCEPT names " + name.name() + " twice", name.position());
      }
      Predicate<Output> named = output -> output.name().equalsIgnoreCase(name.name());
      if (all.stream().noneMatch(named)) {
        throw InvalidStepException.badColumn(
            "there is no column " + name.name() + " to leave out", name.position());
      }
      kept.removeIf(named);
    }
    return kept;
  }
}
