package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Type;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.Types;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** A junction tests its terms in the cheapest order, as far as no error depends on that. */
class TermOrderTest extends ArrowTest {
  private static final int ROWS = 20 * Dice.MORSEL;
  private static final Column X = Column.at(0);
  private static final Condition RARE = Condition.compare(X, Op.EQ, Literal.of(0));

  private final AtomicLong tested = new AtomicLong();

  /** A test that holds of every row, and counts them. */
  private Condition costly(boolean canFail) {
    Kernel test = Kernel.testing((_, _) -> tested.incrementAndGet() > 0);
    Operation operation = Operation.of(canFail ? test : test.total(0), true);
    // Two columns, so that no result is remembered.
    List<Expr> columns =
        List.of(new Expr.Input(Type.INT, 0, List.of()), new Expr.Input(Type.INT, 1, List.of()));
    return Condition.computed(
        new ExpressionTest(Expr.Apply.of("costly", Type.BOOLEAN, columns, operation)));
  }

  private Selection select(Condition condition) {
    Table table =
        table()
            .with("x", Types.INT32, cells(ROWS, row -> row % 1024 == 1 ? null : (long) (row % 512)))
            .with("y", Types.INT32, cells(ROWS, _ -> 1L));
    return Filter.of(Step.of(condition)).select(table.batch());
  }

  @Test
  void aTermThatSettlesNoRowGoesLast() {
    Selection kept = select(Condition.and(costly(false), RARE));
    assertThat(kept.count()).isEqualTo(ROWS / 512);
    assertThat(kept.waterfall().filters().getFirst().nullCount()).isEqualTo(ROWS / 1024);
    assertThat(tested.get()).isLessThan(ROWS / 2);
  }

  @Test
  void noTermPassesOneThatCanFail() {
    assertThat(
            select(Condition.and(costly(true), RARE, Condition.not(Condition.isNull(X)))).count())
        .isEqualTo(ROWS / 512);
    assertThat(tested.get()).isEqualTo(ROWS - ROWS / 1024);
  }
}
