package dev.sluice.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.Filter;
import dev.sluice.Waterfall;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PublicTablesTest extends TableTestBase {
  static final String REFUSED = "collations-table";

  @TestFactory
  Stream<DynamicTest> everyTableHasTheRowsThatSparkCountsAndSurvivesACopy() throws IOException {
    return Files.readAllLines(publicTables().resolve("row-counts.tsv")).stream()
        .map(line -> line.split("\t", 2))
        .filter(line -> !line[0].equals(REFUSED))
        .map(line -> dynamicTest(line[0], () -> check(line[0], Integer.parseInt(line[1]))));
  }

  private void check(String name, int rowCount) throws IOException {
    Path original = publicTables().resolve(name);
    DeltaTable table = table(original);
    copy(table.open(allocator), folder.resolve(name), partitionColumns(table));

    List<String> rows = rows(original);
    assertThat(rows).hasSize(rowCount);
    assertThat(rows(folder.resolve(name))).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(table(folder.resolve(name)).schema()).isEqualTo(table.schema());
  }

  static String[] partitionColumns(DeltaTable table) {
    return table.partitionColumns().stream()
        .filter(name -> !name.equals("as_binary"))
        .toArray(String[]::new);
  }

  @Test
  void aCollationIsRefusedByName() {
    Path path = publicTables().resolve(REFUSED);

    assertThatIOException().isThrownBy(() -> table(path)).withMessageContaining("collation");
  }

  @Test
  void deletedRowsNeverReachTheFirstStep() throws IOException {
    try (Source source = table(publicTables().resolve("log-replay-dv-key-cases")).open(allocator)) {
      Waterfall waterfall =
          new FilterJob(source, Filter.where("id < 10"), allocator).run().waterfall();

      assertThat(waterfall.initialCount()).isEqualTo(47);
      assertThat(waterfall.scannedRows()).isEqualTo(50);
      assertThat(waterfall.finalCount()).isEqualTo(8);
    }
  }
}
