package dev.sluice.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.DataException;
import dev.sluice.formats.Format;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Arrow's own test files, which hold every type and layout, as Delta tables. */
class ArrowTypesTest extends TableTestBase {
  @TestFactory
  Stream<DynamicTest> aFileKeepsItsValuesOrIsRefusedByColumn() throws IOException {
    try (Stream<Path> files = Files.walk(publicTables().resolveSibling("arrow-ipc").normalize())) {
      return files
          .filter(file -> file.toString().matches(".*cpp-21[^/]*/.*\\.stream"))
          .sorted()
          .map(file -> dynamicTest(file.getFileName().toString(), () -> check(file)))
          .toList()
          .stream();
    }
  }

  private void check(Path file) throws IOException {
    Path table = folder.resolve(file.getFileName().toString());
    Inputs inputs = new Inputs(allocator).format(Format.ARROWS);
    try {
      copy(inputs.open(file.toString()), table);
    } catch (InvalidOptionException | DataException e) {
      assertThat(e).hasMessageMatching("(?s).*(column|decimal32|decimal64).*");
      assertThat(table).doesNotExist();
      return;
    }
    // A UUID becomes its 16 bytes.
    assertThat(rows(table))
        .isEqualTo(
            rows(inputs.open(file.toString())).stream()
                .map(row -> row.replaceAll("(\\w{8})-(\\w{4})-(\\w{4})-(\\w{4})-", "0x$1$2$3$4"))
                .toList());
  }
}
