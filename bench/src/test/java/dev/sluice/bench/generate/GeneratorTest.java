package dev.sluice.bench.generate;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Term;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratorTest {
  private static final long SEED = 3;

  @TempDir static Path folder;
  private static DataFolder data;
  private static List<Case> cases;

  @BeforeAll
  static void generate() throws IOException {
    data = new DataFolder(folder.toString(), 0.01);
    Templates templates = new Templates();
    int longest = templates.topics().stream().mapToInt(t -> templates.of(t).size()).max().orElse(0);
    // Enough for every template to have its turn.
    cases = new Generator(SEED, longest * templates.topics().size()).cases(_ -> true, data);
  }

  @Test
  void aSeedGivesTheSameCasesAndTablesWhicheverAreAskedFor(@TempDir Path elsewhere)
      throws IOException {
    var other = new DataFolder(elsewhere.toString(), data.scale());

    List<Case> some = new Generator(SEED, 36).cases(name -> name.contains("-02@"), other);

    assertThat(some).hasSize(12).isSubsetOf(cases);
    assertThat(some)
        .allSatisfy(
            c -> assertThat(other.file(c.table())).hasSameBinaryContentAs(data.file(c.table())));
  }

  @Test
  void anotherSeedGivesOtherCases() throws IOException {
    List<Case> others = new Generator(SEED + 1, 24).cases(_ -> true, data);

    assertThat(others.stream().map(c -> c.text() + c.columns()))
        .hasSize(24)
        .doesNotContainAnyElementsOf(cases.stream().map(c -> c.text() + c.columns()).toList());
  }

  @Test
  void casesAreSpreadEvenlyOverTheFunctionGroups() {
    Map<String, Long> sizes = cases.stream().collect(groupingBy(Case::topic, counting()));

    assertThat(sizes).hasSize(12);
    assertThat(sizes.values()).containsOnly(cases.size() / 12L);
  }

  @Test
  void sluiceKeepsWhatDuckDbDoesFromAThousandthToNearlyAll() throws Exception {
    List<Double> kept = new ArrayList<>();
    for (var group : cases.stream().collect(groupingBy(Case::table)).entrySet()) {
      try (var allocator = new RootAllocator();
          Table table = data.load(group.getKey(), allocator);
          var sample = new Sample(group.getKey(), data)) {
        for (Case c : group.getValue()) {
          int rows = Filter.of(SparkSql.step(c.text())).select(table.rows()).count();
          double share = (double) rows / table.rows().getRowCount();
          assertThat(sample.shares(List.of((Term.Sql) c.terms().getFirst())))
              .as(c.text())
              .containsExactly(share);
          kept.add(share);
        }
      }
    }

    assertThat(kept)
        .allMatch(share -> share > 0 && share < 1)
        .anyMatch(share -> share < 0.002)
        .anyMatch(share -> share > 0.4 && share < 0.6)
        .anyMatch(share -> share > 0.98);
  }
}
