package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Table;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the Java in the embedding guide and in the examples folder. */
class EmbeddingGuideTest extends ArrowTest {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root", ".."));
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)```java\\R(.*?)```\\R```text\\R(.*?)```");

  @TempDir private Path folder;

  @Test
  void everyExampleInTheGuidePrintsWhatItShows() throws Exception {
    String guide = Files.readString(ROOT.resolve("docs/embedding.md"));
    List<MatchResult> examples = EXAMPLE.matcher(guide).results().toList();
    assertThat(examples)
        .isNotEmpty()
        .hasSize((int) guide.lines().filter("```java"::equals).count());
    List<Path> sources = new ArrayList<>();
    for (MatchResult example : examples) {
      String name = "Example" + sources.size();
      sources.add(
          Files.writeString(folder.resolve(name + ".java"), framed(name, example.group(1))));
    }
    compile(sources);
    Table people =
        table()
            .with("id", INT32, 1, 2, 3, 4, 5)
            .with("name", TEXT, "Ada", "Ben", "Cy", "Di", "Eve")
            .with("age", INT32, 36, 17, null, 52, 44)
            .with("status", TEXT, "active", "active", "active", "closed", "active");

    for (int i = 0; i < examples.size(); i++) {
      try (Batches reader = new Batches(people, 5, allocator)) {
        assertThat(run("Example" + i, allocator, people.batch(), reader))
            .isEqualToNormalizingNewlines(examples.get(i).group(2));
      }
    }
  }

  @Test
  void theEngineLoadsOutputColumnsOnlyWhereARowPasses() throws Exception {
    compile(List.of(ROOT.resolve("examples/library/LateGatherEngine.java")));
    List<String> rows =
        IntStream.rangeClosed(25_000, 25_020)
            .filter(id -> id != 25_010 && (id % 5 == 0 || id * 977 % 10_000 > 9000))
            .mapToObj(id -> id + "\tcustomer " + id % 97)
            .toList();

    List<String> lines = run("LateGatherEngine", (Object) new String[0]).lines().toList();

    assertThat(lines).filteredOn(line -> line.startsWith("25")).isEqualTo(rows);
    assertThat(lines).filteredOn(line -> line.endsWith("not loaded")).hasSize(3);
    assertThat(lines).endsWith("recent: 39999 -> 20", "notable: 20 -> " + rows.size());
  }

  private static String framed(String name, String statements) {
    return """
      import dev.sluice.*;
      import java.util.*;
      import java.util.function.*;
      import org.apache.arrow.c.*;
      import org.apache.arrow.memory.*;
      import org.apache.arrow.vector.*;
      import org.apache.arrow.vector.dictionary.*;
      import org.apache.arrow.vector.ipc.*;
      import org.roaringbitmap.*;

      public class %s {
        public static void main(BufferAllocator allocator, VectorSchemaRoot batch, ArrowReader reader)
            throws Exception {
          %s
        }
      }
      """
        .formatted(name, statements);
  }

  private void compile(List<Path> sources) {
    Stream<String> options =
        Stream.of(
            "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", folder.toString());
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                messages,
                messages,
                Stream.concat(options, sources.stream().map(Path::toString))
                    .toArray(String[]::new));
    assertThat(status).as(messages.toString(UTF_8)).isZero();
  }

  private String run(String name, Object... arguments) throws Exception {
    var printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Stream.of(loader.loadClass(name).getMethods())
          .filter(method -> method.getName().equals("main"))
          .findFirst()
          .orElseThrow()
          .invoke(null, arguments);
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }
}
