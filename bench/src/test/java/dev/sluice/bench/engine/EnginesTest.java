package dev.sluice.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.generate.Generator;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The engines that need nothing installed, on tiny tables. Each run closes its allocator. */
class EnginesTest {
  @TempDir static Path folder;
  private static DataFolder data;
  private static List<Case> suite;
  private static Map<String, Long> byDuckDb;

  @BeforeAll
  static void askDuckDb() throws Exception {
    data = new DataFolder(folder.toString(), 0.003);
    suite =
        Stream.concat(
                Cases.all().stream().filter(c -> !c.group().runsProcesses()),
                new Generator(7, 12).cases(_ -> true, data).stream())
            .toList();
    byDuckDb = counts(Engine.DUCKDB);
  }

  @Test
  void everyCaseKeepsSomeRows() {
    // The other groups keep too few rows for such tiny tables.
    assertThat(suite)
        .filteredOn(
            c ->
                !c.group().comparesWithItself()
                    && c.group() != Group.TPCH
                    && c.group() != Group.GENERATED)
        .allSatisfy(c -> assertThat(byDuckDb.get(c.name())).isPositive());
  }

  @ParameterizedTest
  @EnumSource(names = {"SLUICE", "LOOP", "FLOOR"})
  void keepsAsManyRowsAsDuckDb(Engine engine) throws Exception {
    Map<String, Long> counts = counts(engine);

    for (Case c : suite.stream().filter(engine::runs).toList()) {
      String asked = c.group().comparesWithItself() ? c.baseline() : c.name();
      assertThat(counts).containsEntry(c.name(), byDuckDb.get(asked));
    }
  }

  @Test
  void aFloorWritesWhatTheOutputHolds() throws Exception {
    try (var allocator = new RootAllocator();
        Table customers = data.load("customers", allocator)) {
      var rows = new BitSet();
      rows.set(0, 800);
      var footprint = new Footprint();

      footprint.read(customers.rows().getVector("account"), rows);
      footprint.gather(customers.rows().getVector("id"), rows);
      footprint.gather(customers.rows().getVector("age"), rows);

      assertThat(footprint.outputBytes()).isEqualTo(800 * 8 + 800 * 4 + 800 / 8);
    }
  }

  private static Map<String, Long> counts(Engine engine) throws Exception {
    List<Case> cases = suite.stream().filter(engine::runs).toList();
    Map<String, Long> counts = new HashMap<>();
    JvmEngine.run(
        new Job(engine, data, cases, List.of(1), new Budget(0)),
        m -> counts.put(m.name(), m.rows()));
    assertThat(counts).hasSameSizeAs(cases);
    return counts;
  }
}
