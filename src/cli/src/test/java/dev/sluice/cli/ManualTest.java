package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and every page of the manual to the product. */
class ManualTest {
  /** Pages whose Java needs files or libraries of its own, and is run by its module's tests. */
  private static final Set<String> JAVA_RUN_ELSEWHERE =
      Set.of("embedding.md", "files.md", "spark.md");

  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

  private static final String ROW =
      """
      {"id": 1, "customer_id": 1, "name": "Ada", "age": 36, "status": "pending", "region": "North",
       "temp": 30, "total": 90, "budget": 100, "vip": false, "address": {"city": "Leeds"}}
      """;

  @TempDir Path folder;

  static List<String> pages() {
    return Stream.concat(
            Stream.of("README.md"),
            Stream.of(ROOT.resolve("docs").toFile().list()).sorted().map(name -> "docs/" + name))
        .filter(page -> page.endsWith(".md"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandHasValidOptions(String page) throws IOException {
    for (String block : blocks(page, "sh|console")) {
      for (List<String> words : commands(block)) {
        if (!words.getFirst().startsWith("-")) {
          // The options are read before the help is shown.
          Run.sluice(Stream.concat(words.stream(), Stream.of("--help")).toArray()).succeeds();
        }
      }
    }
  }

  /** The other blocks name the reader's own files, buckets and clusters. */
  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandOnTheExampleFilesRuns(String page) throws Exception {
    PathUtils.copyDirectory(EXAMPLES, folder.resolve("examples"));
    for (String block : blocks(page, "sh|console")) {
      if (block.contains(" examples/") && !block.contains("://") && !block.contains("--master")) {
        for (List<String> words : commands(block)) {
          Run.of(Launched.sluice(words.toArray()).directory(folder.toFile()).start()).succeeds();
        }
      }
    }
  }

  @Test
  void theScreenThatItShowsIsTheRealOne() throws IOException {
    Run run = Run.onScreen(80, "filter", CUSTOMERS, "--spec", EXAMPLES.resolve("smiths.yaml"));

    assertThat(List.of(text("README.md"), text("docs/command.md")))
        .allSatisfy(page -> assertThat(page).contains(run.succeeds().out() + run.err()));
  }

  /** Its output must be what the page shows. An example for a bucket is only compiled. */
  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaExampleRuns(String page) throws Exception {
    if (JAVA_RUN_ELSEWHERE.contains(Path.of(page).getFileName().toString())) {
      return;
    }
    Files.writeString(folder.resolve("row.json"), ROW);
    for (String example : blocks(page, "java")) {
      if (example.startsWith("f.add(")) {
        compile(
            """
            package dev.sluice.sql.functions;
            import static dev.sluice.internal.expression.Type.*;
            import java.util.*;
            class Example { void define(Functions f) { %s } }
            """
                .formatted(example));
        continue;
      }
      Path source = compile(framed(example));
      if (!example.contains("://")) {
        Run run = Run.of(Launched.java(source.toString()).directory(folder.toFile()).start());
        assertThat(text(page)).contains(run.succeeds().out());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndAHeading(String page) throws IOException {
    for (var link :
        LINK.matcher(text(page).replaceAll("(?s)```.*?```|`.*?`", "")).results().toList()) {
      Path from = ROOT.resolve(page);
      Path target = link.group(1).isEmpty() ? from : from.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(Files.readAllLines(target))
            .filteredOn(line -> line.startsWith("#"))
            .map(line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
            .as(link.group())
            .anyMatch(link.group(2)::equalsIgnoreCase);
      }
    }
  }

  private static String framed(String statements) {
    return """
      import dev.sluice.*;
      import dev.sluice.formats.*;
      import dev.sluice.formats.job.*;
      import dev.sluice.sql.*;
      import org.apache.arrow.memory.*;
      import org.apache.arrow.vector.*;
      import org.apache.arrow.vector.types.pojo.*;

      void main() throws Exception {
        try (var allocator = new RootAllocator(); var reader = new Inputs(allocator).reader("row.json")) {
          reader.loadNextBatch();
          VectorSchemaRoot batch = reader.getVectorSchemaRoot();
          FieldVector referenceVector = batch.getVector("id");
          %s
        }
      }
      """
        .formatted(statements);
  }

  private Path compile(String java) throws IOException {
    Path source = Files.writeString(folder.resolve("Example.java"), java);
    var messages = new StringWriter();
    var out = new PrintWriter(messages, true);
    String classes = folder.resolve("classes").toString();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, "-proc:none", "-cp", classPath, "-d", classes, source.toString());
    assertThat(status).as(messages.toString()).isZero();
    return source;
  }

  private static String text(String page) throws IOException {
    return Files.readString(ROOT.resolve(page));
  }

  private static List<String> blocks(String page, String languages) throws IOException {
    return Pattern.compile("(?s)```(?:" + languages + ")\\R(.*?)```")
        .matcher(text(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** The words after sluice in each line that starts with it, up to a pipe or a comment. */
  private static List<List<String>> commands(String block) {
    return block
        .replace("\\\n", " ")
        .lines()
        .map(line -> line.replaceFirst("^\\$ ", ""))
        .filter(line -> line.matches("(\\S*/)?sluice .*"))
        .map(
            line ->
                WORD.matcher(line)
                    .results()
                    .skip(1)
                    .takeWhile(word -> !word.group().matches("[|<>#&].*"))
                    .map(word -> word.group().replaceAll("(['\"])(.*?)\\1", "$2"))
                    .toList())
        .toList();
  }
}
