package dev.sluice.sql.parse;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed expression, whose names and types are not yet resolved. */
public sealed interface Syntax {
  /** Where it stands in the text, counted in chars from 0. */
  int position();

  record Name(String name, int position) implements Syntax {}

  record Member(Syntax owner, String name, int position) implements Syntax {}

  record Value(Expr.Constant constant, int position) implements Syntax {}

  /**
   * A function, named in lower case, or an operator, named by its symbol or in upper case. A star
   * may stand among the arguments from {@code starsFrom} on.
   */
  record Invocation(String name, List<Syntax> arguments, int starsFrom, int position)
      implements Syntax {
    Invocation(String name, List<Syntax> arguments, int position) {
      this(name, arguments, arguments.size(), position);
    }
  }

  record Conversion(Syntax operand, Type type, boolean orNull, int position) implements Syntax {}

  record Struct(List<Named> fields, int position) implements Syntax {}

  /** All columns, or all fields of a struct, but for those named. */
  record Star(@Nullable Syntax owner, List<Name> except, int position) implements Syntax {}

  /** An item of a select list, or of a struct. */
  record Named(Syntax expression, @Nullable String alias) {}

  /** A column of a schema in DDL. */
  record Declaration(String name, Type type, boolean nullable) {}

  /** The name that Spark gives a bare column or field, and null for anything else. */
  static @Nullable String nameOf(Syntax syntax) {
    return switch (syntax) {
      case Name name -> name.name();
      case Member member -> member.name();
      default -> null;
    };
  }

  /** As {@link #nameOf}, within a struct, where {@code r['n']} is named as {@code r.n} is. */
  static @Nullable String fieldNameOf(Syntax syntax) {
    return syntax instanceof Invocation subscript
            && subscript.name().equals("[]")
            && subscript.arguments().getLast() instanceof Value key
            && key.constant().type().is(Type.Kind.STRING)
        ? key.constant().value().string(0)
        : nameOf(syntax);
  }
}
