package dev.sluice.internal.syntax;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.InvalidStepException;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.predicate.OnDisplayText;
import dev.sluice.internal.text.AmountReader;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.math.BigDecimal;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Gives a column step its meaning: by value where its operand allows, and by display text
 * otherwise.
 */
public final class ColumnPlanner {
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  private ColumnPlanner() {}

  public static Condition plan(
      String nameOrIndex,
      Op op,
      @Nullable String value,
      ColumnNames columns,
      Consumer<String> notes) {
    boolean byIndex = !columns.has(nameOrIndex) && INDEX.matcher(nameOrIndex.strip()).matches();
    int index =
        byIndex
            ? Column.at(Integer.parseInt(nameOrIndex.strip())).indexIn(columns.schema())
            : columns.indexOf(nameOrIndex, -1);
    Column column = Column.at(index);
    if (op.testsNull()) {
      return nullTest(column, op);
    }
    if (value == null) {
      throw new InvalidStepException("a value is missing; only is_null and not_null need none");
    }
    if (op == Op.CONTAINS) {
      return Condition.match(column, Condition.Match.Kind.CONTAINS, value);
    }
    return comparison(column, columns.field(index), op, value, notes);
  }

  static Condition nullTest(Column column, Op op) {
    return op == Op.IS_NULL ? Condition.isNull(column) : Condition.not(Condition.isNull(column));
  }

  private static Condition comparison(
      Column column, Field field, Op op, String value, Consumer<String> notes) {
    Domain domain = Domain.of(field);
    BigDecimal number = AmountReader.plainNumber(value);
    if (number != null && domain instanceof Counted counted) {
      if (counted.isCalendar()) {
        throw new InvalidStepException(
            "column "
                + Fields.name(field)
                + " holds "
                + domain.noun()
                + ", and "
                + Spelling.quote(value)
                + " could be a year or a count; "
                + LiteralText.hint(domain));
      }
      return Condition.compare(column, op, Literal.of(number));
    }
    boolean unordered = domain instanceof Domain.Interval && op != Op.EQ && op != Op.NE;
    Literal literal = unordered ? null : LiteralText.read(value, domain);
    if (literal == null) {
      notes.accept(
          "compared text, as "
              + Spelling.quote(value)
              + " does not compare with the "
              + domain.noun()
              + " of column "
              + Fields.name(field));
      return OnDisplayText.compare(column, op, value);
    }
    if (number != null && domain instanceof Domain.Text) {
      notes.accept(
          "compared text, in which \"10\" < \"9\", as column "
              + Fields.name(field)
              + " holds text");
    }
    return Condition.compare(column, op, literal);
  }
}
