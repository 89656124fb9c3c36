package dev.sluice.test;

import static dev.sluice.test.support.Types.FLOAT32;
import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.UINT16;
import static dev.sluice.test.support.Types.decimal;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.fail;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.RandomRules;
import dev.sluice.test.support.Rule;
import dev.sluice.test.support.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Repeats the same work until C2 has compiled it, as only then do vector operations become the
 * CPU's own instructions. The build makes the kernel wait for its compilations.
 */
class HotLoopTest extends ArrowTest {
  private static final int ROWS = Dice.MORSEL + 1000;
  private static final int ROUNDS = 250;

  static List<Field> columns() {
    List<Field> fields = new ArrayList<>();
    for (ArrowType type :
        List.of(INT8, UINT16, INT32, INT64, FLOAT32, FLOAT64, decimal(18, 2), TEXT, TEXT_VIEW)) {
      fields.add(field("x", type));
    }
    fields.add(dictionary(field("x", TEXT), INT32));
    return fields;
  }

  @ParameterizedTest
  @MethodSource("columns")
  void compiledKernelsAgreeWithTheOracle(Field field) {
    Dice.trials(
        field + " hot",
        1,
        dice -> {
          try (Table table = Table.random(List.of(field), ROWS, allocator, dice)) {
            RandomRules rules = new RandomRules(table, allocator, dice);
            for (int i = 0; i < 10; i++) {
              repeat(
                  table,
                  List.of(rules.leaf(0)),
                  i % 4 == 0 ? dice.rows(ROWS) : rows(Selection.all(ROWS)));
            }
          }
        });
  }

  private void repeat(Table table, List<Rule> rules, BitSet rows) {
    VectorSchemaRoot batch = table.batch();
    Selection start = selection(rows, ROWS);
    Waterfall waterfall = Rule.run(rules, rows, ROWS);
    Selection expected = selection(rows, ROWS);
    Filter filter = Rule.filter(rules);
    for (int round = 1; round <= ROUNDS; round++) {
      Selection kept = filter.select(batch, table.dictionaries(), start);
      if (!kept.equals(expected) || !kept.waterfall().equals(waterfall)) {
        fail("%s gives other rows or counts in round %d", filter, round);
      }
      try (Filtered result = kept.gather(batch, table.dictionaries(), allocator)) {
        if (round == ROUNDS) {
          assertHolds(result, table, rows);
        }
      }
    }
  }
}
