package dev.sluice.test.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.KeySet;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Step;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Makes up rules for a table of {@linkplain Types#ORDERED ordered} columns, in every syntax. */
public record RandomRules(Table table, BufferAllocator allocator, Dice dice) {
  private static final List<Op> COMPARISONS = List.of(Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE);
  private static final List<String> SYMBOLS = List.of("=", "!=", "<", "<=", ">", ">=");

  /** A tree of up to this depth. */
  public Rule tree(int depth) {
    if (depth == 0 || dice.oneIn(4)) {
      return switch (dice.below(12)) {
        case 0 ->
            dice.pick(
                List.of(
                    new Rule(Condition.Constant.TRUE, _ -> true),
                    new Rule(Condition.Constant.FALSE, _ -> false),
                    new Rule(Condition.Constant.NULL, _ -> null)));
        case 1 -> computed();
        default -> leaf(dice.below(table.fields().size()));
      };
    }
    if (dice.oneIn(4)) {
      return tree(depth - 1).not();
    }
    List<Rule> terms =
        Stream.generate(() -> tree(depth - 1)).limit(dice.pick(0, 1, 2, 2, 2, 3, 3, 4)).toList();
    return dice.oneIn(2) ? Rule.and(terms) : Rule.or(terms);
  }

  /** A test of one column. */
  public Rule leaf(int column) {
    return switch (dice.below(12)) {
      case 0 -> nullTest(column);
      case 1, 2 -> list(column);
      case 3, 4 -> keys(column);
      case 5, 6, 7 -> Oracle.displays(type(column)) ? match(column) : comparison(column);
      default -> comparison(column);
    };
  }

  private Rule comparison(int column) {
    ArrowType type = type(column);
    Op op = dice.pick(COMPARISONS);
    Object literal = RandomLiterals.near(type, sample(column), dice);
    Rule rule =
        new Rule(
            Condition.compare(reference(column), op, new Literal(literal)),
            test(column, cell -> Oracle.compare(type, cell, op, literal)));
    String symbol = SYMBOLS.get(COMPARISONS.indexOf(op));
    return RandomLiterals.spelling(type, literal)
        .map(
            text ->
                anySyntax(
                    rule,
                    dice.oneIn(2) && RandomLiterals.suitsWhere(type, literal)
                        ? Step.where(name(column) + " " + symbol + " " + quoted(type, text))
                        : Step.column(name(column), op, text)))
        .orElse(rule);
  }

  private Rule list(int column) {
    ArrowType type = type(column);
    List<Object> literals =
        Stream.generate(() -> RandomLiterals.near(type, sample(column), dice))
            .limit(dice.pick(0, 1, 2, 3, 5, 9, 17, 70))
            .toList();
    Rule in =
        new Rule(
            Condition.in(reference(column), literals.stream().map(Literal::new).toList()),
            test(
                column,
                cell ->
                    literals.stream().anyMatch(each -> Oracle.compare(type, cell, Op.EQ, each))));
    boolean negated = dice.oneIn(3);
    Rule rule = negated ? in.not() : in;
    List<String> texts =
        literals.stream()
            .filter(each -> RandomLiterals.suitsWhere(type, each))
            .flatMap(each -> RandomLiterals.spelling(type, each).stream())
            .toList();
    String list = texts.stream().map(text -> quoted(type, text)).collect(joining(", ", "[", "]"));
    return texts.size() < literals.size()
        ? rule
        : anySyntax(rule, Step.where(name(column) + (negated ? " not in " : " in ") + list));
  }

  private Rule match(int column) {
    ArrowType type = type(column);
    boolean binary = Cells.isBinary(type);
    // A letter for each byte, so that no part starts within one.
    Function<Object, String> searched =
        cell ->
            binary
                ? new String(((Cells.Bytes) cell).array(), ISO_8859_1)
                : Oracle.display(type, cell);
    String part = RandomLiterals.part(searched.apply(sample(column)), dice);
    String written = binary ? "0x" + Cells.Bytes.of(part.getBytes(ISO_8859_1)).hex() : part;
    Condition.Match.Kind kind = dice.pick(List.of(Condition.Match.Kind.values()));
    Predicate<String> matches =
        switch (kind) {
          case PREFIX -> text -> text.startsWith(part);
          case SUFFIX -> text -> text.endsWith(part);
          case CONTAINS -> text -> text.contains(part);
        };
    Rule rule =
        new Rule(
            Condition.match(reference(column), kind, written),
            test(column, cell -> matches.test(searched.apply(cell))));
    return kind != Condition.Match.Kind.CONTAINS
        ? rule
        : anySyntax(
            rule,
            Step.where(name(column) + " contains '" + written + "'"),
            Step.column(name(column), Op.CONTAINS, written));
  }

  private Rule nullTest(int column) {
    Rule rule =
        new Rule(Condition.isNull(reference(column)), row -> table.cells(column).get(row) == null);
    return dice.oneIn(2)
        ? anySyntax(
            rule, Step.where(name(column) + " is null"), Step.column(name(column), Op.IS_NULL))
        : anySyntax(
            rule.not(),
            Step.where(name(column) + " is not null"),
            Step.column(name(column), Op.NOT_NULL));
  }

  private Rule keys(int column) {
    List<Object> cells =
        Stream.generate(() -> dice.oneIn(10) ? null : sample(column))
            .limit(dice.pick(0, 1, 3, 10, 40, 300))
            .toList();
    KeySet keys;
    try (Table reference = new Table(allocator, dice).with("key", type(column), cells.toArray())) {
      keys = KeySet.builder().allowDuplicates().add(List.of(reference.vector(0)), null).build();
    }
    Set<Object> members =
        cells.stream().map(RandomRules::withoutNegativeZero).collect(Collectors.toSet());
    Rule rule =
        new Rule(
            Condition.inKeys(List.of(reference(column)), keys),
            test(column, cell -> members.contains(withoutNegativeZero(cell))));
    if (dice.oneIn(3)) {
      Rule misses =
          Rule.or(
              List.of(
                  new Rule(
                      Condition.isNull(reference(column)), row -> rule.truth().apply(row) == null),
                  rule.not()));
      return misses.as(Step.keys(name(column), keys).exclude());
    }
    return anySyntax(rule, Step.keys(name(column), keys));
  }

  private Rule computed() {
    Listed listed = new Listed(dice.rows(table.rowCount()), dice.rows(table.rowCount()));
    return new Rule(
        Condition.computed(listed), row -> listed.unknown.get(row) ? null : listed.holds.get(row));
  }

  private static Object withoutNegativeZero(Object cell) {
    return cell instanceof Double number ? (Object) (number + 0.0) : cell;
  }

  private Rule anySyntax(Rule rule, Step... others) {
    return dice.oneIn(others.length + 1) ? rule : rule.as(dice.pick(List.of(others)));
  }

  private static String quoted(ArrowType type, String text) {
    return Types.isText(type) ? "'" + text + "'" : text;
  }

  /** NULL for a NULL cell. The oracle is slow, so it sees each value once. */
  private IntFunction<Boolean> test(int column, Predicate<Object> test) {
    var known = new IdentityHashMap<Object, Boolean>();
    List<?> cells = table.cells(column);
    return row -> cells.get(row) == null ? null : known.computeIfAbsent(cells.get(row), test::test);
  }

  private Object sample(int column) {
    Object cell = table.rowCount() == 0 || dice.oneIn(6) ? null : dice.pick(table.cells(column));
    return cell != null ? cell : RandomCells.value(table.fields().get(column), dice);
  }

  private Column reference(int column) {
    return dice.oneIn(2) ? Column.at(column) : Column.named(name(column));
  }

  private String name(int column) {
    return table.fields().get(column).getName();
  }

  private ArrowType type(int column) {
    return Types.valueType(table.fields().get(column));
  }

  /** A computed leaf whose results are given. */
  private record Listed(BitSet holds, BitSet unknown) implements Computation {
    @Override
    public List<Column> columns() {
      return List.of(Column.at(0));
    }

    @Override
    public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
      return (morsel, live, nulls) -> {
        for (int i = 0; i < morsel.rowCount(); i++) {
          long bit = live[i / 64] & (1L << (i % 64));
          int row = morsel.firstRow() + i;
          nulls[i / 64] |= unknown.get(row) ? bit : 0;
          live[i / 64] &= ~(unknown.get(row) || !holds.get(row) ? bit : 0);
        }
      };
    }
  }
}
