package dev.sluice.sql;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.sql.functions.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegistryTest {
  private static final List<String> NAMES =
      Functions.listed().stream().flatMap(entry -> entry.names().stream()).toList();

  /** On a mismatch, the message holds the table to paste into the manual. */
  @Test
  void manualListsExactlyTheFunctions() throws IOException {
    StringBuilder table = new StringBuilder("| Group | Functions |\n|---|---|\n");
    Functions.listed().stream()
        .collect(
            groupingBy(
                Functions.Entry::group,
                LinkedHashMap::new,
                mapping(entry -> "`" + entry.signature() + "`", joining(", "))))
        .forEach((group, entries) -> table.append("| " + group + " | " + entries + " |\n"));
    assertThat(Files.readString(Path.of(System.getProperty("sluice.root"), "docs", "sql.md")))
        .withFailMessage("docs/sql.md should hold:%n%s", table)
        .contains(table + "\n");
  }

  @Test
  void everyFunctionIsHeldAgainstSpark() {
    String corpus =
        "\n" + String.join("\n", Corpus.written()).replace('(', '\n').replace(' ', '\n') + "\n";
    assertThat(NAMES).doesNotHaveDuplicates().allMatch(name -> corpus.contains("\n" + name + "\n"));
  }

  @Test
  void onlyTheGrammarClassesUseSpark() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.parse\\.Grammar[^.]*")
        .and()
        .resideOutsideOfPackage("dev.sluice.sql.grammar")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.sluice.sql.grammar", "org.apache.spark..", "org.antlr..")
        .check(
            new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("dev.sluice.sql"));
  }
}
