package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sluice.Explanation;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.RandomRules;
import dev.sluice.test.support.Rule;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Random steps on random batches keep and count the rows that a row-by-row oracle does. */
@Tag("kernels")
class PredicatePropertyTest extends ArrowTest {
  @ParameterizedTest
  @FieldSource("dev.sluice.test.support.Types#ORDERED")
  void plainColumn(ArrowType type) {
    Dice.trials(type, 8, dice -> checkLeaves(Types.field("x", type), dice.length(), dice));
  }

  @ParameterizedTest
  @FieldSource("dev.sluice.test.support.Types#ORDERED")
  void encodedColumn(ArrowType type) {
    Dice.trials(
        type + " encoded",
        3,
        dice -> {
          int length = dice.length();
          checkLeaves(encoded(Types.field("x", type), length, dice), length, dice);
        });
  }

  @Test
  void treesInAWaterfall() {
    Dice.trials(
        "trees",
        150,
        dice -> {
          try (Table table = mixedTable(dice)) {
            RandomRules rules = new RandomRules(table, allocator, dice);
            check(
                table,
                Stream.generate(() -> rules.tree(dice.below(4))).limit(dice.below(5)).toList(),
                dice);
          }
        });
  }

  @Test
  void explanationsNameTheStepThatRemovedEachRow() {
    Dice.trials(
        "explain",
        40,
        dice -> {
          try (Table table = mixedTable(dice)) {
            RandomRules random = new RandomRules(table, allocator, dice);
            List<Rule> rules =
                Stream.generate(() -> random.tree(1)).limit(1 + dice.below(4)).toList();
            BitSet start = dice.rows(table.rowCount());
            Explanation explanation =
                Rule.filter(rules)
                    .withThreads(dice.pick(1, 3))
                    .bind(table.schema(), table.dictionaries())
                    .explain(
                        table.batch(), table.dictionaries(), selection(start, table.rowCount()));

            long[] removedByOneAlone = new long[rules.size()];
            int[] removedBy = new int[table.rowCount()];
            Arrays.fill(removedBy, -1);
            start.stream()
                .forEach(
                    row -> {
                      int[] failed =
                          IntStream.range(0, rules.size())
                              .filter(i -> !rules.get(i).keeps(row))
                              .toArray();
                      if (failed.length > 0) {
                        removedBy[row] = failed[0];
                        removedByOneAlone[failed[0]] += failed.length == 1 ? 1 : 0;
                      }
                    });
            BitSet kept = (BitSet) start.clone();
            assertThat(explanation.kept().waterfall())
                .isEqualTo(Rule.run(rules, kept, table.rowCount()));
            start.andNot(kept);
            assertThat(rows(explanation.kept())).isEqualTo(kept);
            assertThat(rows(explanation.rejected())).isEqualTo(start);
            assertThat(IntStream.range(0, table.rowCount()).map(explanation::removedBy).toArray())
                .isEqualTo(removedBy);
            assertThat(
                    IntStream.range(0, rules.size())
                        .mapToLong(explanation::returnedWithout)
                        .toArray())
                .isEqualTo(removedByOneAlone);
          }
        });
  }

  private Table mixedTable(Dice dice) {
    int length = dice.length();
    List<Field> fields = new ArrayList<>();
    for (int i = dice.below(3); i >= 0; i--) {
      Field field = Types.field("c" + i, dice.pick(Types.ORDERED));
      fields.add(dice.oneIn(3) ? encoded(field, length, dice) : field);
    }
    return Table.random(fields, length, allocator, dice);
  }

  private static Field encoded(Field field, int length, Dice dice) {
    ArrowType.Int runEnds =
        dice.pick(
            List.of(
                Types.INT32, Types.INT64, length <= Short.MAX_VALUE ? Types.INT16 : Types.INT32));
    ArrowType.Int index = dice.pick(Types.INTEGERS);
    return switch (dice.below(8)) {
      case 0 -> Types.runs(Types.dictionary(field, index), runEnds);
      case 1 -> Types.dictionary(Types.runs(field, runEnds), index);
      case 2, 3 -> Types.runs(field, runEnds);
      default -> Types.dictionary(field, index);
    };
  }

  private void checkLeaves(Field field, int length, Dice dice) {
    try (Table table = Table.random(List.of(field), length, allocator, dice)) {
      RandomRules rules = new RandomRules(table, allocator, dice);
      for (int i = 0; i < 12; i++) {
        check(
            table,
            dice.oneIn(4) ? List.of(rules.leaf(0), rules.leaf(0)) : List.of(rules.leaf(0)),
            dice);
      }
    }
  }

  private void check(Table table, List<Rule> rules, Dice dice) {
    int length = table.rowCount();
    BitSet expected = dice.oneIn(2) ? dice.rows(length) : null;
    Selection start = expected == null ? null : selection(expected, length);
    if (expected == null) {
      expected = new BitSet();
      expected.set(0, length);
    }
    Waterfall waterfall = Rule.run(rules, expected, length);
    Filter filter = Rule.filter(rules).withThreads(dice.pick(1, 1, 2, 5));

    Selection kept = filter.select(table.batch(), table.dictionaries(), start);

    BitSet wrong = rows(kept);
    wrong.xor(expected);
    int row = wrong.nextSetBit(0);
    if (row >= 0) {
      fail(
          "%s on %s wrongly %s row %d of %d, %s, from %s",
          filter,
          table.fields(),
          expected.get(row) ? "removes" : "keeps",
          row,
          length,
          table.cells(wrong.get(0, row + 1)),
          start);
    }
    assertThat(kept.waterfall()).as("%s", table.fields()).isEqualTo(waterfall);
    if (start == null) {
      // Unlike a gather, this relies on what the steps prove about NULLs.
      try (Filtered result = filter.apply(table.batch(), table.dictionaries(), allocator)) {
        assertHolds(result, table, expected);
      }
    }
  }
}
