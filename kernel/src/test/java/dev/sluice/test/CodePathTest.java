package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@Tag("kernels")
class CodePathTest {
  @Test
  @EnabledIfSystemProperty(named = "sluice.test.path", matches = ".+")
  void thisRunTakesThePathThatItIsMeantToTest() {
    assertThat(Filter.isVectorized())
        .isEqualTo(!System.getProperty("sluice.test.path").equals("scalar"));
  }
}
