package dev.sluice.spark.internal.plan;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.KeySet;
import dev.sluice.Op;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Says a {@link Condition} in Spark's expressions with the kernel's meaning: literals are rounded
 * by the kernel's own rules, and NaN is above no number.
 */
final class Translation {
  static final Expression TRUE = Literal.TrueLiteral();
  static final Expression FALSE = Literal.FalseLiteral();
  static final Expression NULL = new Literal(null, DataTypes.BooleanType);

  /** More tests than this would make a method too long for the JVM to compile. */
  private static final int MOST_TESTS = 64;

  private final List<Attribute> columns;
  private final Schema schema;
  private final Function<KeySet, IntegerKeys> ship;
  private boolean faithful = true;
  private int tests;

  private Translation(List<Attribute> columns, Schema schema, Function<KeySet, IntegerKeys> ship) {
    this.columns = columns;
    this.schema = schema;
    this.ship = ship;
  }

  /** Empty if Spark has no expression that is sure to mean the same. */
  static Optional<Expression> of(
      Condition condition,
      List<Attribute> columns,
      Schema schema,
      Function<KeySet, IntegerKeys> ship) {
    Translation translation = new Translation(columns, schema, ship);
    Expression expression = translation.translate(condition);
    return translation.faithful && translation.tests <= MOST_TESTS
        ? Optional.of(expression)
        : Optional.empty();
  }

  private Expression translate(Condition condition) {
    return switch (condition) {
      case Condition.Compare c -> compare(c.column(), c.op(), c.literal().value());
      case Condition.In c -> in(c);
      case Condition.Match c -> match(c);
      case Condition.IsNull c -> new IsNull(cell(c.column()));
      case Condition.And c ->
          joined(c.terms().stream().map(this::translate).toList(), And::new, TRUE);
      case Condition.Or c ->
          joined(c.terms().stream().map(this::translate).toList(), Or::new, FALSE);
      case Condition.Not c -> new Not(translate(c.term()));
      case Condition.Constant.TRUE -> TRUE;
      case Condition.Constant.FALSE -> FALSE;
      case Condition.Constant.NULL -> NULL;
      case Condition.InKeys c -> inKeys(c);
      case Condition.Computed _ -> giveUp();
    };
  }

  private Expression giveUp() {
    faithful = false;
    return NULL;
  }

  private static Expression joined(
      List<Expression> terms, BinaryOperator<Expression> join, Expression ofNone) {
    return terms.stream().reduce(join).orElse(ofNone);
  }

  private Expression cell(Column column) {
    tests++;
    return columns.get(column.indexIn(schema));
  }

  private Domain domain(Column column) {
    return Domain.of(schema.getFields().get(column.indexIn(schema)));
  }

  private Expression compare(Column column, Op op, Object value) {
    if (op == Op.NE) {
      return new Not(compare(column, Op.EQ, value));
    }
    Expression cell = cell(column);
    Domain domain = domain(column);
    Stored stored = Stored.of(cell, domain, value);
    if (stored != null) {
      return stored.compare(op);
    }
    if (domain instanceof Domain.Floating && value instanceof Number number) {
      return floats(cell, op, number);
    }
    return holdsBytes(cell) ? ordered(cell, op, constant(value)) : giveUp();
  }

  private static Expression constant(Object value) {
    return Literal$.MODULE$.apply(value);
  }

  private static boolean isNaN(Object value) {
    return value instanceof Double number && number.isNaN();
  }

  /** Text with a collation is not ordered by its bytes in Spark. */
  private static boolean holdsBytes(Expression cell) {
    return DataTypes.StringType.equals(cell.dataType())
        || DataTypes.BinaryType.equals(cell.dataType());
  }

  private static Expression ordered(Expression cell, Op op, Expression bound) {
    return switch (op) {
      case LT -> new LessThan(cell, bound);
      case LE -> new LessThanOrEqual(cell, bound);
      case GT -> new GreaterThan(cell, bound);
      case GE -> new GreaterThanOrEqual(cell, bound);
      default -> new EqualTo(cell, bound);
    };
  }

  private static Expression unlessNull(Expression cell, boolean result) {
    return new If(new IsNull(cell), NULL, result ? TRUE : FALSE);
  }

  private static Expression floats(Expression cell, Op op, Number number) {
    Expression wide = new Cast(cell, DataTypes.DoubleType, Option.empty());
    if (isNaN(number)) {
      return op.holds(0) ? new EqualTo(wide, constant(number)) : unlessNull(cell, false);
    }
    double first = Domain.Floating.ceiling(number);
    double last = Domain.Floating.floor(number);
    Expression test = ordered(wide, op, constant(op == Op.LT || op == Op.GE ? first : last));
    return switch (op) {
      case GT, GE -> new And(test, new Not(new IsNaN(cell)));
      case EQ -> first > last ? unlessNull(cell, false) : test;
      default -> test;
    };
  }

  private Expression in(Condition.In in) {
    Expression cell = cell(in.column());
    Domain domain = domain(in.column());
    List<Expression> values = new ArrayList<>();
    List<Expression> terms = new ArrayList<>();
    for (dev.sluice.Literal literal : in.literals()) {
      Object value = literal.value();
      Stored stored = Stored.of(cell, domain, value);
      if (holdsBytes(cell)) {
        values.add(constant(value));
      } else if (stored != null && stored.isOneValue()) {
        values.add(stored.literal(stored.span().first()));
      } else {
        terms.add(compare(in.column(), Op.EQ, value));
      }
    }
    if (!values.isEmpty()) {
      terms.add(new In(cell, Scala.seq(values)));
    }
    return joined(terms, Or::new, unlessNull(cell, false));
  }

  private Expression inKeys(Condition.InKeys in) {
    Expression cell = cell(in.columns().getFirst());
    return in.columns().size() == 1 && cell.dataType() instanceof IntegralType
        ? ship.apply(in.keys()).holding(cell)
        : giveUp();
  }

  private Expression match(Condition.Match match) {
    Expression cell = cell(match.column());
    if (!DataTypes.StringType.equals(cell.dataType())) {
      return giveUp();
    }
    Expression text = constant(match.text());
    return switch (match.kind()) {
      case PREFIX -> new StartsWith(cell, text);
      case SUFFIX -> new EndsWith(cell, text);
      case CONTAINS -> new Contains(cell, text);
    };
  }

  /** Where a literal falls in a column that Spark stores as the same integers as Arrow does. */
  private record Stored(Expression cell, Counted type, Counted.Span span) {
    static @Nullable Stored of(Expression cell, Domain domain, Object value) {
      if (!(domain instanceof Counted type) || isNaN(value)) {
        return null;
      }
      Counted.Span span = type.span(value);
      return span == null ? null : new Stored(cell, type, span);
    }

    Expression compare(Op op) {
      return switch (op) {
        case LT -> atMost(span.first().subtract(BigInteger.ONE));
        case LE -> atMost(span.last());
        case GT -> atLeast(span.last().add(BigInteger.ONE));
        case GE -> atLeast(span.first());
        default ->
            isOneValue()
                ? new EqualTo(cell, literal(span.first()))
                : new And(atLeast(span.first()), atMost(span.last()));
      };
    }

    boolean isOneValue() {
      return span.first().equals(span.last()) && holds(span.first());
    }

    private Expression atLeast(BigInteger bound) {
      return holds(bound)
          ? new GreaterThanOrEqual(cell, literal(bound))
          : unlessNull(cell, bound.signum() < 0);
    }

    private Expression atMost(BigInteger bound) {
      return holds(bound)
          ? new LessThanOrEqual(cell, literal(bound))
          : unlessNull(cell, bound.signum() > 0);
    }

    private boolean holds(BigInteger stored) {
      return type.kind() == Counted.Kind.DECIMAL
          ? new BigDecimal(stored).precision() <= type.precision()
          : stored.compareTo(type.min()) >= 0 && stored.compareTo(type.max()) <= 0;
    }

    Expression literal(BigInteger stored) {
      Object value =
          switch (type.kind()) {
            case BOOLEAN -> stored.signum() > 0;
            case DECIMAL ->
                Decimal.apply(new BigDecimal(stored, type.scale()), type.precision(), type.scale());
            default -> integer(stored);
          };
      return new Literal(value, cell.dataType());
    }

    private Object integer(BigInteger stored) {
      return switch (type.width()) {
        case Byte.BYTES -> stored.byteValue();
        case Short.BYTES -> stored.shortValue();
        case Integer.BYTES -> stored.intValue();
        default -> stored.longValue();
      };
    }
  }
}
