package dev.sluice.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.InvalidStepException;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.Fields;
import dev.sluice.internal.set.KeyIndex;
import dev.sluice.internal.set.KeyValues;
import dev.sluice.internal.set.KeyWords;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import dev.sluice.internal.type.Uuids;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;

/** Reduces the tests of one column against literals to a few kernels: mostly a range or a set. */
final class ColumnTests {
  private final int column;
  private final Field field;
  private final Domain domain;

  ColumnTests(int column, Field field) {
    this.column = column;
    this.field = field;
    this.domain = Domain.of(field);
  }

  Predicate compare(Op op, Literal literal) {
    if (op == Op.NE) {
      return Logic.not(compare(Op.EQ, literal));
    }
    return switch (domain) {
      case Domain.OnlyNull _ -> Logic.NULL;
      case Counted _ -> within(List.of(new Condition.Compare(Column.at(column), op, literal)));
      case Domain.Floating _ -> floats(op, literal);
      case Domain.Interval _ when op != Op.EQ ->
          throw new InvalidStepException(holds() + ", which have no order; use = or !=");
      default ->
          leaf(op == Op.EQ ? Affix.whole(bytes(literal)) : new ByteOrderTest(op, bytes(literal)));
    };
  }

  Predicate in(List<Literal> literals) {
    if (literals.size() == 1 || domain instanceof Domain.OnlyNull) {
      return literals.isEmpty() ? Logic.NULL : compare(Op.EQ, literals.getFirst());
    }
    List<IntegerRange> days = new ArrayList<>();
    KeyWords keys = new KeyWords();
    for (Literal literal : literals) {
      checkType(literal);
      if (literal.value() instanceof LocalDate
          && domain instanceof Counted counted
          && counted.width() == Long.BYTES) {
        // A day is a range of instants, not a key. One beyond the type's reach has none.
        if (range(counted, span(counted, literal).first(), span(counted, literal).last())
            instanceof IntegerRange day) {
          days.add(day);
        }
      } else {
        KeyValues.append(literal.value(), domain, keys);
      }
    }
    Predicate lookup = leaf(KeyTests.of(KeyIndex.of(keys, List.of(domain)), domain));
    return days.isEmpty()
        ? lookup
        : Junction.or(
            List.of(
                new Junction.Term(lookup, false),
                new Junction.Term(leaf(Days.anyOf(days)), false)));
  }

  Predicate match(Condition.Match.Kind kind, String text) {
    // Many writers store text as plain bytes, in whose hex digits no word would be found.
    boolean isBinary = domain instanceof Domain.Binary && !Uuids.areIn(field);
    if (!isBinary && !(domain instanceof Domain.Text)) {
      return leaf(OnDisplayText.match(kind, text));
    }
    byte[] bytes = isBinary ? Domain.Binary.parse(text) : text.getBytes(UTF_8);
    return leaf(
        bytes.length == 0
            ? ValueTest.ANY
            : switch (kind) {
              case PREFIX -> Affix.prefix(bytes);
              case SUFFIX -> Affix.suffix(bytes);
              case CONTAINS -> Contains.test(List.of(List.of(new Needle(bytes))));
            });
  }

  private Predicate leaf(ValueTest test) {
    return Leaves.on(column, test);
  }

  /** One test for several bounds on a column that is stored as integers. */
  Predicate within(List<Condition.Compare> bounds) {
    Counted type = (Counted) domain;
    BigInteger low = type.min();
    BigInteger high = type.max();
    for (Condition.Compare bound : bounds) {
      if (isNaN(bound.literal()) && type.isNumber()) {
        high = type.min().subtract(BigInteger.ONE);
        continue;
      }
      Counted.Span span = span(type, bound.literal());
      low =
          switch (bound.op()) {
            case EQ, GE -> low.max(span.first());
            case GT -> low.max(span.last().add(BigInteger.ONE));
            default -> low;
          };
      high =
          switch (bound.op()) {
            case EQ, LE -> high.min(span.last());
            case LT -> high.min(span.first().subtract(BigInteger.ONE));
            default -> high;
          };
    }
    return leaf(range(type, low, high));
  }

  private static ValueTest range(Counted type, BigInteger first, BigInteger last) {
    BigInteger low = type.min().max(first);
    BigInteger high = type.max().min(last);
    if (low.compareTo(high) > 0) {
      return ValueTest.NONE;
    }
    if (low.equals(type.min()) && high.equals(type.max())) {
      return ValueTest.ANY;
    }
    if (type.kind() == Counted.Kind.BOOLEAN) {
      return new BooleanTest(low.signum() > 0);
    }
    return type.isWide()
        ? new WideRange(low, high)
        : new IntegerRange(low.longValue(), high.longValue());
  }

  private Predicate floats(Op op, Literal literal) {
    if (!(literal.value() instanceof Number number)) {
      throw mismatch(literal);
    }
    double infinity = Double.POSITIVE_INFINITY;
    if (isNaN(literal)) {
      return op.holds(0)
          ? Logic.not(leaf(new FloatRange(-infinity, infinity)))
          : leaf(ValueTest.NONE);
    }
    double first = Domain.Floating.ceiling(number);
    double last = Domain.Floating.floor(number);
    return leaf(
        switch (op) {
          case LT ->
              first == -infinity ? ValueTest.NONE : new FloatRange(-infinity, Math.nextDown(first));
          case LE -> new FloatRange(-infinity, last);
          case GT ->
              last == infinity ? ValueTest.NONE : new FloatRange(Math.nextUp(last), infinity);
          case GE -> new FloatRange(first, infinity);
          default -> first > last ? ValueTest.NONE : new FloatRange(first, last);
        });
  }

  private void checkType(Literal literal) {
    boolean fits =
        switch (domain) {
          case Counted counted ->
              isNaN(literal) ? counted.isNumber() : counted.span(literal.value()) != null;
          case Domain.Floating _ -> literal.value() instanceof Number;
          case Domain.Text _ -> literal.value() instanceof String;
          case Domain.Binary _, Domain.Interval _ -> literal.value() instanceof byte[];
          case Domain.Nested _, Domain.OnlyNull _ -> false;
        };
    if (!fits) {
      throw mismatch(literal);
    }
  }

  private Counted.Span span(Counted type, Literal literal) {
    checkType(literal);
    return Objects.requireNonNull(type.span(literal.value()));
  }

  private byte[] bytes(Literal literal) {
    checkType(literal);
    return literal.value() instanceof byte[] bytes
        ? bytes
        : literal.value().toString().getBytes(UTF_8);
  }

  private static boolean isNaN(Literal literal) {
    return literal.value() instanceof Double value && value.isNaN();
  }

  private InvalidStepException mismatch(Literal literal) {
    return new InvalidStepException(
        holds()
            + ", which cannot be compared with the "
            + literal.value().getClass().getSimpleName()
            + " "
            + literal);
  }

  private String holds() {
    return "column " + Fields.name(field) + " holds " + domain.noun();
  }
}
