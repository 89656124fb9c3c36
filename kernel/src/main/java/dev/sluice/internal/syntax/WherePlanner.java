package dev.sluice.internal.syntax;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.InvalidStepException;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.predicate.TextAsNumber;
import dev.sluice.internal.type.Domain;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Gives a where step its meaning for the type of its column. */
public final class WherePlanner {
  private static final Pattern LEADING_ZERO = Pattern.compile("[+-]?0\\d");

  private final Column column;
  private final Field field;
  private final Domain domain;

  private WherePlanner(int index, Field field) {
    this.column = Column.at(index);
    this.field = field;
    this.domain = Domain.of(field);
  }

  public static Condition plan(String text, ColumnNames columns) {
    WhereParser.Clause clause = WhereParser.parse(text, columns);
    return new WherePlanner(clause.column(), columns.field(clause.column())).plan(clause);
  }

  private Condition plan(WhereParser.Clause clause) {
    Op op = clause.op();
    if (op.testsNull()) {
      return ColumnPlanner.nullTest(column, op);
    }
    if (op == Op.CONTAINS) {
      return Condition.match(
          column, Condition.Match.Kind.CONTAINS, clause.operands().getFirst().text());
    }
    if (clause.list()) {
      Condition in = in(clause.operands());
      return op == Op.EQ ? in : Condition.not(in);
    }
    Operand value = clause.operands().getFirst();
    BigDecimal number = numberAgainstText(value);
    return number == null
        ? Condition.compare(column, op, literal(value))
        : TextAsNumber.compare(column, Fields.name(field), op, number);
  }

  private Condition in(List<Operand> values) {
    List<Literal> literals = new ArrayList<>();
    List<BigDecimal> numbers = new ArrayList<>();
    for (Operand value : values) {
      BigDecimal number = numberAgainstText(value);
      if (number == null) {
        literals.add(literal(value));
      } else {
        numbers.add(number);
      }
    }
    Condition in = Condition.in(column, literals);
    return numbers.isEmpty() ? in : Condition.or(in, TextAsNumber.in(column, numbers));
  }

  private @Nullable BigDecimal numberAgainstText(Operand value) {
    return domain instanceof Domain.Text
            && !value.quoted()
            && !LEADING_ZERO.matcher(value.text()).lookingAt()
        ? LiteralText.number(value.text())
        : null;
  }

  private Literal literal(Operand value) {
    if (!value.quoted() && value.text().equalsIgnoreCase("null")) {
      throw new InvalidStepException(
          "nothing compares with NULL; use 'is null' or 'is not null', or quote the word",
          value.position());
    }
    Literal literal = LiteralText.read(value.text(), domain);
    if (literal == null) {
      throw new InvalidStepException(
          "column "
              + Fields.name(field)
              + " holds "
              + domain.noun()
              + ", and "
              + Spelling.quote(value.text())
              + " is not one; "
              + LiteralText.hint(domain),
          value.position());
    }
    return literal;
  }
}
