package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.DATE;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.timestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Table;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A column step compares by value where it can, and display text elsewhere. */
class ColumnStepTest extends ArrowTest {
  @Test
  void comparesNumbers() {
    Table t = table().with("t", INT32, 1, 5, 9);
    assertThat(kept(t, Step.column("t", Op.GT, "4"))).containsExactly(1, 2);
    assertThat(kept(t, Step.column("t", Op.LE, "4.999e0"))).containsExactly(0);
  }

  @Test
  void comparesAndSearchesText() {
    Table names = table().with("name", TEXT, "alpha", "beta", "gamma", "'beta'");
    assertThat(kept(names, Step.column("name", Op.EQ, "beta"))).containsExactly(1);
    assertThat(kept(names, Step.column("name", Op.EQ, "'beta'"))).containsExactly(3);
    assertThat(kept(names, Step.column("name", Op.CONTAINS, "mm"))).containsExactly(2);
  }

  @Test
  void ordersNumbersInATextColumnAsTextAndSaysSo() {
    Table table = column(TEXT, "10", "9", null);
    Step step = Step.column("x", Op.LT, "9");
    assertThat(kept(table, step)).containsExactly(0);
    assertThat(Filter.of(step).bind(table.schema()).notes())
        .singleElement()
        .asString()
        .contains("step 1", "compared text");
  }

  @Test
  void fallsBackToDisplayTextForAnOperandOfAnotherType() {
    Table dates = column(DATE, 0, 40, null);
    Step step = Step.column("x", Op.GE, "1970-02");
    assertThat(kept(dates, step)).containsExactly(1);
    assertThat(kept(dates, Step.column("x", Op.NE, "soon"))).containsExactly(0, 1);
    assertThat(Filter.of(step).bind(dates.schema()).notes()).hasSize(1);
    assertThat(Filter.of(Step.column("x", Op.GE, "1970-02-01")).bind(dates.schema()).notes())
        .isEmpty();
  }

  @Test
  void comparesNestedValuesAsJson() {
    Table lists =
        table()
            .with(
                field("x", ArrowType.List.INSTANCE, field("item", INT32)),
                Arrays.asList(List.of(1, 2), List.of(12), null));
    assertThat(kept(lists, Step.column("x", Op.EQ, "[1,2]"))).containsExactly(0);
    assertThat(kept(lists, Step.column("x", Op.CONTAINS, "12"))).containsExactly(1);
  }

  @Test
  void takesANumberAsABooleanOrAStoredCount() {
    assertThat(kept(column(BOOL, false, true, null), Step.column("x", Op.GT, "0.5")))
        .containsExactly(1);
    assertThat(
            kept(
                column(new ArrowType.Duration(TimeUnit.MILLISECOND), 999, 1000),
                Step.column("x", Op.GE, "1000")))
        .containsExactly(1);
    assertThat(
            kept(
                column(new ArrowType.Time(TimeUnit.SECOND, 32), 59, 61),
                Step.column("x", Op.LT, "60")))
        .containsExactly(0);
  }

  @Test
  void refusesANumberAgainstADateOrTimestamp() {
    for (ArrowType type : List.of(DATE, timestamp(TimeUnit.SECOND, null))) {
      assertThatThrownBy(() -> kept(column(type, 1), Step.column("x", Op.GT, "2008")))
          .isInstanceOf(InvalidStepException.class)
          .hasMessageContaining("year or a count");
    }
  }

  @Test
  void aNameWinsOverAnIndex() {
    Table table =
        table().with("a", INT8, 1, 0, 0).with("b", INT8, 0, 1, 0).with("0", INT8, 0, 0, 1);
    assertThat(kept(table, Step.column("1", Op.EQ, "1"))).containsExactly(1);
    assertThat(kept(table, Step.column("0", Op.EQ, "1"))).containsExactly(2);
  }

  @ParameterizedTest
  @EnumSource(Op.class)
  void onlyNullTestsIgnoreTheValue(Op op) {
    Table table = column(INT8, 1, null);
    if (op == Op.IS_NULL || op == Op.NOT_NULL) {
      assertThat(kept(table, Step.column("x", op, "anything")))
          .containsExactly(op == Op.IS_NULL ? 1 : 0);
    } else {
      assertThatThrownBy(() -> kept(table, Step.column("x", op)))
          .isInstanceOf(InvalidStepException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(value = Op.class, mode = EnumSource.Mode.EXCLUDE, names = "IS_NULL")
  void nothingInAColumnOfTheNullTypeSatisfiesAnything(Op op) {
    assertThat(kept(column(ArrowType.Null.INSTANCE, null, null), Step.column("x", op, "1")))
        .isEmpty();
  }
}
