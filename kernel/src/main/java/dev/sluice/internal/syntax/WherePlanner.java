package dev.sluice.internal.syntax;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.InvalidStepException;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.predicate.TextAsQuantity;
import dev.sluice.internal.text.Measure;
import dev.sluice.internal.text.Quantity;
import dev.sluice.internal.text.QuantityReader;
import dev.sluice.internal.type.Domain;
import dev.sluice.internal.type.Uuids;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Gives a where step its meaning for the type of its column. */
public final class WherePlanner {
  /** What a user means as a quantity, though it cannot be read as one. */
  private static final Pattern NEARLY_QUANTITY =
      Pattern.compile(
          String.join(
              "|",
              // Marks between digits, or a digit with a currency or a %.
              "[-+(]?\\d++(?:[.,'_][\\d.,'_]++|(?:\\h\\d{3})++(?:[.,]\\d++)?)\\)?",
              "(?=.*\\d).*[\\p{Sc}%].*",
              // A number with a unit, as in 100 kr, 10 MB, 1.5k and Rs. 100.
              "[-+]?\\d[\\d.,]*+(?:\\h\\p{L}{1,3}\\.?|k)",
              "(?:kr|rs|fr|zł)\\.?\\h\\d[\\d.,]*+",
              // A date's three parts, a month before its year, or a month's name beside a number.
              "\\d{1,4}([-/.])\\w{1,9}\\1\\d{1,4}(?:[T ].*)?",
              "\\d\\d?[-/]\\d{4}",
              "\\d{4}[年년].*",
              "(?=.*\\d).*(?<!\\p{L})(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
                  + "|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?!\\p{L}).*",
              // A clock.
              "\\d++(?::\\d.*|\\h?[ap]\\.?m\\.?)"),
          Pattern.CASE_INSENSITIVE);

  private final QuantityReader reader = new QuantityReader();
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
    Quantity quantity = quantityAgainstText(value);
    if (quantity != null) {
      return asQuantity(op, quantity.measure(), List.of(quantity.value()));
    }
    if (op != Op.EQ
        && op != Op.NE
        && isBareAgainstText(value)
        && NEARLY_QUANTITY.matcher(value.text()).matches()) {
      throw new InvalidStepException(
          Spelling.quote(value.text())
              + " is not clearly a number, amount, date or time; write it as 1234.5, $1234.5, 2024-03-31 or 18:30, or quote it to order text",
          value.position());
    }
    return Condition.compare(column, op, literal(value));
  }

  private Condition in(List<Operand> values) {
    List<Literal> literals = new ArrayList<>();
    Map<Measure, List<BigDecimal>> quantities = new LinkedHashMap<>();
    for (Operand value : values) {
      Quantity quantity = quantityAgainstText(value);
      if (quantity == null) {
        literals.add(literal(value));
      } else {
        quantities
            .computeIfAbsent(quantity.measure(), _ -> new ArrayList<>())
            .add(quantity.value());
      }
    }
    List<Condition> terms = new ArrayList<>(List.of(Condition.in(column, literals)));
    quantities.forEach((measure, some) -> terms.add(asQuantity(Op.EQ, measure, some)));
    return terms.size() == 1 ? terms.getFirst() : Condition.or(terms);
  }

  private Condition asQuantity(Op op, Measure measure, List<BigDecimal> values) {
    return TextAsQuantity.of(column, Fields.name(field), op, measure, values);
  }

  /** Bytes count as text, which many writers store unmarked. */
  private boolean isBareAgainstText(Operand value) {
    return !value.quoted()
        && (domain instanceof Domain.Text
            || (domain instanceof Domain.Binary && !Uuids.isOne(value.text())));
  }

  private @Nullable Quantity quantityAgainstText(Operand value) {
    Quantity quantity = isBareAgainstText(value) ? reader.value(value.text()) : null;
    return quantity == null || quantity.isAmbiguous() ? null : quantity;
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
