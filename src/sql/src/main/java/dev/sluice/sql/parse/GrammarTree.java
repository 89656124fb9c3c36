package dev.sluice.sql.parse;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.functions.Call;
import dev.sluice.sql.functions.Functions;
import dev.sluice.sql.grammar.SqlBaseParser;
import dev.sluice.sql.parse.Syntax.Conversion;
import dev.sluice.sql.parse.Syntax.Invocation;
import dev.sluice.sql.types.Intervals;
import dev.sluice.sql.types.Literals;
import dev.sluice.sql.types.Unsupported;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns Spark's parse tree into {@link Syntax}. Its {@code getText()} is in upper case. */
final class GrammarTree {
  private final Grammar.Source source;
  private int depth;

  GrammarTree(Grammar.Source source) {
    this.source = source;
  }

  Syntax.Named named(SqlBaseParser.NamedExpressionContext c) {
    if (c.identifierList() != null) {
      throw unsupported("a list of aliases", c.identifierList());
    }
    return new Syntax.Named(syntax(c.expression()), c.name == null ? null : identifier(c.name));
  }

  private Syntax syntax(ParserRuleContext context) {
    ParserRuleContext c = context;
    while (isWrapper(c)) {
      c = c.getChild(ParserRuleContext.class, 0);
    }
    if (++depth > Call.MAX_DEPTH) {
      throw Call.tooDeep(at(c));
    }
    Syntax result = c instanceof SqlBaseParser.PrimaryExpressionContext ? primary(c) : operator(c);
    depth--;
    return result;
  }

  private static boolean isWrapper(ParserRuleContext c) {
    return c instanceof SqlBaseParser.ExpressionContext
        || c instanceof SqlBaseParser.ValueExpressionDefaultContext
        || c instanceof SqlBaseParser.ParenthesizedExpressionContext
        || c instanceof SqlBaseParser.FunctionArgumentContext
        || (c instanceof SqlBaseParser.PredicatedContext p && p.predicate() == null);
  }

  private Syntax operator(ParserRuleContext context) {
    return switch (context) {
      case SqlBaseParser.LogicalBinaryContext c -> junction(c);
      case SqlBaseParser.LogicalNotContext c -> call("NOT", c.start, c.booleanExpression());
      case SqlBaseParser.PredicatedContext c ->
          predicate(syntax(c.valueExpression()), c.predicate());
      case SqlBaseParser.ComparisonContext c ->
          call(c.comparisonOperator().getText(), c.comparisonOperator().start, c.left, c.right);
      case SqlBaseParser.ArithmeticBinaryContext c ->
          call(c.operator.getText(), c.operator, c.left, c.right);
      case SqlBaseParser.ShiftExpressionContext c ->
          call(c.shiftOperator().getText(), c.shiftOperator().start, c.left, c.right);
      case SqlBaseParser.ArithmeticUnaryContext c ->
          call("UNARY" + c.operator.getText(), c.operator, c.valueExpression());
      case SqlBaseParser.ExistsContext c -> throw unsupported("a subquery", c);
      default -> throw unsupported("a named argument", context);
    };
  }

  /** A chain of ANDs or ORs leans left, so a loop unrolls any length of it. */
  private Syntax junction(SqlBaseParser.LogicalBinaryContext top) {
    List<ParserRuleContext> terms = new ArrayList<>();
    ParserRuleContext rest = top;
    while (rest instanceof SqlBaseParser.LogicalBinaryContext c
        && c.operator.getType() == top.operator.getType()) {
      terms.add(c.right);
      rest = c.left;
    }
    terms.add(rest);
    return new Invocation(top.operator.getText(), all(terms.reversed()), at(top.operator));
  }

  private Syntax predicate(Syntax subject, SqlBaseParser.PredicateContext c) {
    if (c.query() != null) {
      throw unsupported("a subquery", c.query());
    }
    int at = at(c.kind);
    boolean negated = c.errorCapturingNot() != null;
    if (negated && c.errorCapturingNot().BANG() != null) {
      throw new InvalidStepException("write NOT here, rather than !", at(c.errorCapturingNot()));
    }
    List<Syntax> operands = new ArrayList<>(List.of(subject));
    operands.addAll(all(c.valueExpression()));
    operands.addAll(all(c.expression()));
    String name = c.kind.getText();
    if (c.quantifier != null) {
      if (operands.size() == 1) {
        throw new InvalidStepException(name + " needs at least one pattern", at);
      }
      List<Syntax> terms =
          operands.stream()
              .skip(1)
              .map(pattern -> negate(negated, new Invocation(name, List.of(subject, pattern), at)))
              .toList();
      return new Invocation(c.ALL() != null ? "AND" : "OR", terms, at);
    }
    if (c.IN() != null) {
      if (operands.size() == 1) {
        throw new InvalidStepException("IN needs at least one value", at);
      }
      return negate(negated, new Invocation(name, operands, 1, at));
    }
    if (c.BETWEEN() != null) {
      return negate(negated, new Invocation(name, operands, 0, at));
    }
    if (c.escapeChar != null) {
      operands.add(text(string(c.escapeChar), c.escapeChar));
    }
    return negate(negated, new Invocation(c.IS() != null ? "IS " + name : name, operands, at));
  }

  private static Syntax negate(boolean negated, Syntax test) {
    return negated ? new Invocation("NOT", List.of(test), test.position()) : test;
  }

  private Syntax primary(ParserRuleContext context) {
    int at = at(context);
    Token start = context.start;
    return switch (context) {
      case SqlBaseParser.ConstantDefaultContext c -> constant(c.constant());
      case SqlBaseParser.ColumnReferenceContext c ->
          new Syntax.Name(identifier(c.identifier()), at);
      case SqlBaseParser.CurrentLikeContext c -> new Syntax.Name(source.text(c.name), at);
      case SqlBaseParser.DereferenceContext c ->
          new Syntax.Member(syntax(c.base), identifier(c.fieldName), at(c.fieldName));
      case SqlBaseParser.SubscriptContext c ->
          call("[]", c.LEFT_BRACKET().getSymbol(), c.value, c.index);
      case SqlBaseParser.FunctionCallContext c -> function(c);
      case SqlBaseParser.CastContext c ->
          new Conversion(syntax(c.expression()), type(c.dataType()), c.TRY_CAST() != null, at);
      case SqlBaseParser.CastByColonContext c ->
          new Conversion(syntax(c.primaryExpression()), type(c.dataType()), false, at);
      case SqlBaseParser.SearchedCaseContext c -> cases(null, c.whenClause(), c.elseExpression, at);
      case SqlBaseParser.SimpleCaseContext c ->
          cases(syntax(c.value), c.whenClause(), c.elseExpression, at);
      case SqlBaseParser.StructContext c -> struct(c.argument, at);
      case SqlBaseParser.RowConstructorContext c -> struct(c.namedExpression(), at);
      case SqlBaseParser.StarContext c -> star(c);
      case SqlBaseParser.SubstringContext c -> call("substring", start, c.str, c.pos, c.len);
      case SqlBaseParser.PositionContext c -> call("position", start, c.substr, c.str);
      case SqlBaseParser.OverlayContext c ->
          call("overlay", start, c.input, c.replace, c.position, c.length);
      case SqlBaseParser.TrimContext c ->
          call(
              c.LEADING() != null ? "ltrim" : c.TRAILING() != null ? "rtrim" : "trim",
              start,
              c.trimStr,
              c.srcStr);
      case SqlBaseParser.ExtractContext c ->
          new Invocation(
              "date_part", List.of(text(identifier(c.field), c.field), syntax(c.source)), at);
      case SqlBaseParser.TimestampaddContext c ->
          withUnit("timestampadd", c, c.unit, c.valueExpression());
      case SqlBaseParser.TimestampdiffContext c ->
          withUnit("timestampdiff", c, c.unit, c.valueExpression());
      case SqlBaseParser.SubqueryExpressionContext c -> throw unsupported("a subquery", c);
      case SqlBaseParser.LambdaContext c -> throw unsupported("a lambda function", c);
      case SqlBaseParser.CollateContext c -> throw unsupported("COLLATE", c.collateClause());
      case SqlBaseParser.SemiStructuredExtractContext c -> throw unsupported("a variant path", c);
      default -> throw unsupported(source.text(start), context);
    };
  }

  private Syntax function(SqlBaseParser.FunctionCallContext c) {
    String name = identifier(c.functionName()).toLowerCase(Locale.ROOT);
    Functions.require(name, at(c));
    if (c.setQuantifier() != null || !c.RIGHT_PAREN(0).getSymbol().equals(c.stop)) {
      throw unsupported("an aggregate or window clause", c);
    }
    return new Invocation(name, all(c.argument), 0, at(c));
  }

  private Syntax withUnit(
      String name,
      ParserRuleContext c,
      @Nullable ParserRuleContext unit,
      List<? extends ParserRuleContext> operands) {
    if (unit == null) {
      throw new InvalidStepException("write the unit without quotes", at(c));
    }
    List<Syntax> arguments = all(operands);
    arguments.addFirst(text(unit.getText(), unit));
    return new Invocation(name.toUpperCase(Locale.ROOT), arguments, at(c));
  }

  private Syntax cases(
      @Nullable Syntax subject,
      List<SqlBaseParser.WhenClauseContext> clauses,
      @Nullable ParserRuleContext otherwise,
      int at) {
    List<Syntax> parts = new ArrayList<>();
    for (SqlBaseParser.WhenClauseContext clause : clauses) {
      Syntax when = syntax(clause.condition);
      parts.add(
          subject == null ? when : new Invocation("=", List.of(subject, when), when.position()));
      parts.add(syntax(clause.result));
    }
    parts.add(
        otherwise == null ? new Syntax.Value(Constant.nullOf(Type.VOID), at) : syntax(otherwise));
    return new Invocation("CASE", parts, at);
  }

  private Syntax struct(List<SqlBaseParser.NamedExpressionContext> fields, int at) {
    return new Syntax.Struct(fields.stream().map(this::named).toList(), at);
  }

  private Syntax star(SqlBaseParser.StarContext c) {
    Syntax owner = null;
    if (c.qualifiedName() != null) {
      List<SqlBaseParser.IdentifierContext> parts = c.qualifiedName().identifier();
      if (depth + parts.size() > Call.MAX_DEPTH) {
        throw Call.tooDeep(at(c));
      }
      for (SqlBaseParser.IdentifierContext part : parts) {
        owner =
            owner == null
                ? new Syntax.Name(identifier(part), at(part))
                : new Syntax.Member(owner, identifier(part), at(part));
      }
    }
    List<Syntax.Name> except = new ArrayList<>();
    if (c.exceptClause() != null) {
      for (var name : c.exceptClause().exceptCols.multipartIdentifier()) {
        if (name.getChildCount() > 1) {
          throw unsupported("a nested field in EXCEPT", name);
        }
        except.add(new Syntax.Name(identifier(name), at(name)));
      }
    }
    return new Syntax.Star(owner, except, at(c));
  }

  private Syntax constant(SqlBaseParser.ConstantContext context) {
    return switch (context) {
      case SqlBaseParser.NullLiteralContext c -> literal(c, () -> Constant.nullOf(Type.VOID));
      case SqlBaseParser.BooleanLiteralContext c ->
          literal(c, () -> Constant.of(c.getText().equals("TRUE")));
      case SqlBaseParser.NumericLiteralContext c -> literal(c, () -> Literals.number(c.getText()));
      case SqlBaseParser.StringLiteralContext c -> literal(c, () -> Constant.of(string(c)));
      case SqlBaseParser.IntervalLiteralContext c ->
          literal(c, () -> Intervals.literal(words(c.interval()).stream().skip(1).toList()));
      case SqlBaseParser.TypeConstructorContext c -> {
        String kind = c.literalType().getText();
        String value = string(c.singleStringLitWithoutMarker());
        yield switch (kind) {
          case "X" -> literal(c, () -> Literals.binary(value));
          case "INTERVAL" ->
              literal(c, () -> Intervals.literal(List.of(value.strip().split("\\s+"))));
          default -> new Invocation("LITERAL", List.of(text(kind, c), text(value, c)), at(c));
        };
      }
      default -> throw unsupported("a parameter", context);
    };
  }

  private Syntax literal(ParserRuleContext c, Supplier<Constant> value) {
    return new Syntax.Value(located(c, value), at(c));
  }

  private <T> T located(ParserRuleContext c, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (RowFailure | ArithmeticException e) {
      throw new InvalidStepException(String.valueOf(e.getMessage()), at(c));
    }
  }

  private Type type(SqlBaseParser.DataTypeContext context) {
    if (!(context instanceof SqlBaseParser.ComplexDataTypeContext c)) {
      return located(context, () -> Literals.type(String.join(" ", words(context))));
    }
    if (c.getChildCount() == 1) {
      throw new InvalidStepException(c.getText() + " needs its <...> part", at(c));
    } else if (c.ARRAY() != null) {
      return Type.array(type(c.dataType(0)));
    } else if (c.MAP() != null) {
      return Type.map(type(c.dataType(0)), type(c.dataType(1)));
    }
    List<Syntax.Declaration> fields = fields(c);
    return Type.struct(
        fields.stream().map(Syntax.Declaration::name).toList(),
        fields.stream().map(Syntax.Declaration::type).toList());
  }

  List<Syntax.Declaration> fields(SqlBaseParser.DataTypeContext struct) {
    List<Syntax.Declaration> fields = new ArrayList<>();
    if (struct instanceof SqlBaseParser.ComplexDataTypeContext c
        && c.complexColTypeList() != null) {
      for (var field : c.complexColTypeList().complexColType()) {
        String name = identifier(field.errorCapturingIdentifier());
        fields.add(new Syntax.Declaration(name, type(field.dataType()), field.NULL() == null));
      }
    }
    return fields;
  }

  private Syntax call(String name, Token at, @Nullable ParserRuleContext... operands) {
    return new Invocation(name, all(Arrays.asList(operands)), at(at));
  }

  private List<Syntax> all(List<? extends @Nullable ParserRuleContext> contexts) {
    List<Syntax> result = new ArrayList<>();
    for (ParserRuleContext context : contexts) {
      if (context != null) {
        result.add(syntax(context));
      }
    }
    return result;
  }

  private Syntax text(String value, ParserRuleContext c) {
    return new Syntax.Value(Constant.of(value), at(c));
  }

  /** Adjacent strings are one string. */
  private String string(ParserRuleContext c) {
    StringBuilder value = new StringBuilder();
    for (Token token : tokens(c, new ArrayList<>())) {
      if (!isString(token)) {
        throw unsupported("a parameter", c);
      }
      value.append(located(c, () -> Literals.unquote(source.text(token))));
    }
    return value.toString();
  }

  private List<String> words(ParserRuleContext c) {
    return tokens(c, new ArrayList<>()).stream()
        .map(token -> isString(token) ? Literals.unquote(token.getText()) : token.getText())
        .toList();
  }

  private static boolean isString(Token token) {
    return token.getType() == SqlBaseParser.STRING_LITERAL
        || token.getType() == SqlBaseParser.DOUBLEQUOTED_STRING;
  }

  String identifier(ParserRuleContext c) {
    if (!c.start.equals(c.stop)) {
      String text =
          String.join("", tokens(c, new ArrayList<>()).stream().map(source::text).toList());
      throw new InvalidStepException(text + " is not a plain name; put it in backticks", at(c));
    }
    String text = source.text(c.start);
    if (text.startsWith("`")) {
      return text.substring(1, text.length() - 1).replace("``", "`");
    } else if (!text.matches("\\w+")) {
      throw new InvalidStepException("put the name " + text + " in backticks", at(c));
    }
    return text;
  }

  private static List<Token> tokens(ParseTree tree, List<Token> found) {
    if (tree instanceof TerminalNode leaf) {
      found.add(leaf.getSymbol());
    }
    for (int i = 0; i < tree.getChildCount(); i++) {
      tokens(tree.getChild(i), found);
    }
    return found;
  }

  private int at(ParserRuleContext c) {
    return at(c.start);
  }

  private int at(Token token) {
    return source.position(token);
  }

  private InvalidStepException unsupported(String what, ParserRuleContext c) {
    return new InvalidStepException(Unsupported.reason(what), at(c));
  }
}
