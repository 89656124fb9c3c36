package dev.sluice.delta;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code sluice filter} 0.1.0 wrote stays usable. The fixtures are never written again. */
class ReleasedTablesTest extends TableTestBase {
  @Test
  void theyOpenWhole() throws IOException {
    assertThat(rows(released("partitioned")))
        .containsExactlyInAnyOrder(
            "1|2024-03-01 10:00:00.123456Z|north", "2|1969-12-31 23:59:59Z|south", "3|null|null");
    assertThat(rows(released("replaced")))
        .containsExactly("2|-2.5|1969-12-31 23:59:59Z|south", "3|null|null|null");
  }

  @ParameterizedTest
  @CsvSource({"partitioned, 1", "replaced, 2"})
  void anOutputGivesThemTheirNextVersion(String name, long version) throws IOException {
    Path path = released(name);
    copy(csv("id,place\n4,east\n"), path, "place");
    assertThat(rows(path)).containsExactly("4|east");
    assertThat(table(path).version()).isEqualTo(version);
  }
}
