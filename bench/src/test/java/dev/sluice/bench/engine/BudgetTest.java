package dev.sluice.bench.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetTest {
  @Test
  void refusesFormsThatKeepDifferentRows() {
    assertThatThrownBy(() -> new Budget(0).fastest(List.of(() -> 3L, () -> 4L)))
        .hasMessage("Its forms keep 3 and 4 rows");
  }
}
