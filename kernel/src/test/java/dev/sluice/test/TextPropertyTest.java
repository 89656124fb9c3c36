package dev.sluice.test;

import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Condition.Match.Kind;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.RandomRules;
import dev.sluice.test.support.Rule;
import dev.sluice.test.support.Table;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Columns in which nearly every string differs. Text kernels change their ways with the lengths of
 * the strings and with how rare a hit is, so both are swept.
 */
@Tag("kernels")
class TextPropertyTest extends ArrowTest {
  private static final List<ArrowType> TYPES =
      List.of(TEXT, TEXT, TEXT, ArrowType.LargeUtf8.INSTANCE, TEXT_VIEW);

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 16, 17, 32, 33, 48, 49, 64, 65, 300})
  void findsAndGathersStringsOfUpTo(int longest) {
    Dice.trials(
        "text of " + longest,
        8,
        dice -> {
          int length = dice.oneIn(5) ? Dice.MORSEL + dice.below(1500) : 512 + dice.below(3000);
          int shortest = dice.pick(0, 0, longest / 2, longest);
          int letters = dice.pick(2, 5, 26);
          int outlierEvery = dice.pick(40, 2000, Integer.MAX_VALUE);
          BitSet nulls = dice.oneIn(3) ? dice.rows(length) : new BitSet();
          Object[] cells =
              cells(
                  length,
                  row ->
                      nulls.get(row)
                          ? null
                          : word(
                              dice.oneIn(outlierEvery)
                                  ? dice.pick(64, 65, 255, 256, 1023, 1024)
                                  : shortest + dice.below(longest - shortest + 1),
                              letters,
                              dice));
          try (Table table = new Table(allocator, dice).with("x", dice.pick(TYPES), cells)) {
            RandomRules random = new RandomRules(table, allocator, dice);
            for (int i = 0; i < 8; i++) {
              List<Rule> rules = List.of(random.leaf(0));
              BitSet rows = dice.oneIn(3) ? dice.rows(length) : rows(Selection.all(length));
              Filter filter = Rule.filter(rules).withThreads(dice.pick(1, 3));
              Selection kept = filter.select(table.batch(), selection(rows, length));
              assertThat(kept.waterfall()).isEqualTo(Rule.run(rules, rows, length));
              assertThat(rows(kept)).as("%s", filter).isEqualTo(rows);

              BitSet gathered = dice.rows(length);
              try (Filtered result = selection(gathered, length).gather(table.batch(), allocator)) {
                assertHolds(result, table, gathered);
              }
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 12, 100})
  void testsTextInOneRowOf(int every) {
    Dice.trials(
        "one row of " + every,
        12,
        dice -> {
          int length = 64 * (8 + dice.below(60));
          int longest = dice.pick(7, 20, 90);
          Object[] cells = cells(length, _ -> word(dice.below(longest), dice.pick(2, 4), dice));
          String needle =
              word(dice.pick(1, 3, 4, 7, 8, 9, 16, 17, 23, 24, 25, 64, 65, 150), 2, dice);
          for (int row = length - 1; row >= 0; row -= 1 + dice.below(8)) {
            char[] near = needle.toCharArray();
            near[dice.below(near.length)] ^= (char) dice.below(2);
            cells[row] =
                word(dice.pick(0, 0, 9), 2, dice)
                    + new String(near)
                    + word(dice.pick(0, 0, 9), 2, dice);
          }
          BitSet live = new BitSet();
          IntStream.range(0, length)
              .forEach(row -> live.set(row, dice.oneIn(every) || row == length - 1));
          Column x = Column.named("x");
          List<String> listed = List.of(needle, "", word(1 + dice.below(9), 2, dice));
          Map<Condition, Predicate<String>> tests =
              Map.of(
                  Condition.in(x, listed.stream().map(Literal::of).toList()),
                  listed::contains,
                  Condition.compare(x, Op.LT, Literal.of(needle)),
                  cell -> cell.compareTo(needle) < 0,
                  Condition.match(x, Kind.CONTAINS, needle),
                  cell -> cell.contains(needle),
                  Condition.match(x, Kind.PREFIX, needle),
                  cell -> cell.startsWith(needle),
                  Condition.or(
                      Condition.match(x, Kind.PREFIX, "ab"), Condition.match(x, Kind.PREFIX, "ca")),
                  cell -> cell.startsWith("ab") || cell.startsWith("ca"),
                  Condition.match(x, Kind.SUFFIX, needle),
                  cell -> cell.endsWith(needle),
                  Condition.compare(x, Op.EQ, Literal.of(needle)),
                  needle::equals,
                  Condition.compare(x, Op.LE, Literal.of(needle)),
                  cell -> cell.compareTo(needle) <= 0,
                  Condition.compare(x, Op.GT, Literal.of(needle)),
                  cell -> cell.compareTo(needle) > 0);
          try (Table table = new Table(allocator, dice).with("x", dice.pick(TYPES), cells)) {
            tests.forEach(
                (condition, oracle) -> assertKeeps(table, cells, live, condition, oracle));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 30})
  void findsSeveralNeedlesInOneRowOf(int every) {
    Dice.trials(
        "several needles in one row of " + every,
        20,
        dice -> {
          int length = dice.oneIn(5) ? Dice.MORSEL + dice.below(1500) : 512 + dice.below(6000);
          int longest = dice.pick(3, 30, 200);
          int letters = dice.pick(2, 4, 8);
          Object[] cells =
              cells(length, _ -> dice.oneIn(20) ? null : word(dice.below(longest), letters, dice));
          Supplier<String> needle = () -> word(dice.pick(1, 2, 3, 4, 5, 9), letters, dice);
          List<List<String>> choices =
              Stream.generate(() -> Stream.generate(needle).limit(1 + dice.below(3)).toList())
                  .limit(1 + dice.below(3))
                  .toList();
          Condition all =
              Condition.and(choices.stream().map(choice -> any(Kind.CONTAINS, choice)).toList());
          BitSet live = new BitSet();
          IntStream.range(0, length).forEach(row -> live.set(row, dice.oneIn(every)));
          int prefixLength = 1 + dice.below(4);
          List<String> prefixes =
              Stream.generate(() -> word(prefixLength, letters, dice))
                  .limit(1 + dice.below(6))
                  .toList();
          Predicate<String> holdsAll =
              cell -> choices.stream().allMatch(choice -> choice.stream().anyMatch(cell::contains));
          try (Table table = new Table(allocator, dice).with("x", dice.pick(TYPES), cells)) {
            assertKeeps(table, cells, live, all, holdsAll);
            assertKeeps(table, cells, live, Condition.not(all), holdsAll.negate());
            assertKeeps(
                table,
                cells,
                live,
                any(Kind.PREFIX, prefixes),
                cell -> prefixes.stream().anyMatch(cell::startsWith));
          }
        });
  }

  private static Condition any(Kind kind, List<String> texts) {
    return Condition.or(
        texts.stream().map(text -> Condition.match(Column.named("x"), kind, text)).toList());
  }

  private static void assertKeeps(
      Table table, Object[] cells, BitSet live, Condition condition, Predicate<String> oracle) {
    Selection kept =
        Filter.of(Step.of(condition)).select(table.batch(), selection(live, cells.length));
    assertThat(kept.toIndices())
        .as("%s", condition)
        .isEqualTo(
            live.stream()
                .filter(row -> cells[row] instanceof String s && oracle.test(s))
                .toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 8})
  void findsACodeAmongOthersOfItsLength(int size) {
    Dice.trials(
        "codes of " + size,
        4,
        dice -> {
          Object[] cells = cells(2048, _ -> word(size, 2, dice));
          if (dice.oneIn(2)) {
            // The lengths still add up, but are not all alike.
            cells[5] = "";
            cells[9] = word(2 * size, 2, dice);
          }
          String code = word(size, 2, dice);
          BitSet live = new BitSet();
          live.set(0, cells.length);
          try (Table table = new Table(allocator, dice).with("x", dice.pick(TYPES), cells)) {
            assertKeeps(
                table,
                cells,
                live,
                Condition.compare(Column.named("x"), Op.EQ, Literal.of(code)),
                code::equals);
          }
        });
  }

  @Test
  void aMatchNeverSpansCells() {
    Table table =
        column(TEXT, cells(2000, row -> row == 1234 ? "a needle" : row % 2 == 0 ? "a nee" : "dle"));
    assertThat(kept(table, "x contains needle")).containsExactly(1234);
  }

  @Test
  void textComparesAsExactNumbers() {
    Dice.trials(
        "text as numbers",
        20,
        dice -> {
          Supplier<BigDecimal> number =
              () ->
                  BigDecimal.valueOf(
                      dice.anyLong() >> dice.pick(0, 4, 40, 60), dice.pick(0, 0, 1, 2, 17, -3));
          List<BigDecimal> numbers = Stream.generate(number).limit(300).toList();
          Table table =
              column(
                  dice.pick(TYPES),
                  cells(
                      300,
                      row ->
                          dice.oneIn(2)
                              ? numbers.get(row).toString()
                              : numbers.get(row).toPlainString()));
          BigDecimal bound = dice.pick(numbers);
          assertThat(kept(table, "x >= " + bound))
              .isEqualTo(
                  IntStream.range(0, 300)
                      .filter(row -> numbers.get(row).compareTo(bound) >= 0)
                      .toArray());
          assertThat(kept(table, "x in [none, " + bound + "]"))
              .isEqualTo(
                  IntStream.range(0, 300)
                      .filter(row -> numbers.get(row).compareTo(bound) == 0)
                      .toArray());
        });
  }

  private static String word(int length, int letters, Dice dice) {
    char[] word = new char[length];
    for (int i = 0; i < length; i++) {
      word[i] = (char) ('a' + dice.below(letters));
    }
    return new String(word);
  }
}
