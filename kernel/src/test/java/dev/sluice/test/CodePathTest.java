package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kernels")
class CodePathTest {
  @Test
  @EnabledIfSystemProperty(named = "sluice.test.path", matches = ".+")
  void thisRunTakesThePathThatItIsMeantToTest() {
    assertThat(Filter.isVectorized())
        .isEqualTo(!System.getProperty("sluice.test.path").equals("scalar"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=3"})
  @DisabledIfSystemProperty(named = "sluice.test.path", matches = ".+")
  void aJvmWithoutC2TakesTheScalarPath(String flag) throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                flag,
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                Report.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(jvm.inputReader().readLine()).isEqualTo("false");
    assertThat(jvm.waitFor()).isZero();
  }

  static final class Report {
    private Report() {}

    public static void main(String[] arguments) {
      IO.println(Filter.isVectorized());
    }
  }
}
