package dev.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.Test;

/** Compiles and runs the Java in the manual's page on files. */
class ManualTest extends FileTestBase {
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern FILE_NAME = Pattern.compile("\"([\\w/*]+\\.[\\w.]+\")");

  @Test
  void theExamplesWriteWhatTheySay() throws Exception {
    String orders = write("orders/all.csv", "id,total\n1,50\n2,150\n");
    write("prices.csv", "item;price\ntea;2,5\ncake;7,5\n");
    run(orders, Filter.where(), job -> job.to(Output.file(path("orders/1.csv.gz"))));

    runExamples("files.md");

    assertThat(values(path("large.parquet"))).containsExactly(List.of("2", "150"));
    assertThat(values(path("small.csv"))).containsExactly(List.of("1", "50", "total > 100"));
    assertThat(values(path("cheap.arrow"))).containsExactly(List.of("tea", "2.5"));
  }

  private void runExamples(String page) throws Exception {
    String statements =
        EXAMPLE
            .matcher(Files.readString(Path.of(System.getProperty("sluice.root"), "docs", page)))
            .results()
            .map(
                example ->
                    "{" + FILE_NAME.matcher(example.group(1)).replaceAll("folder + \"/$1") + "}")
            .collect(Collectors.joining());
    String source =
        write(
            "Examples.java",
            """
            import dev.sluice.*;
            import dev.sluice.formats.*;
            import dev.sluice.formats.job.*;
            import org.apache.arrow.memory.*;
            import org.apache.arrow.vector.ipc.*;

            public class Examples {
              public static void run(BufferAllocator allocator, String folder) throws Exception {%s}
            }
            """
                .formatted(statements));
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                messages,
                messages,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source);
    assertThat(status).as(messages.toString(UTF_8)).isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Examples")
          .getMethod("run", BufferAllocator.class, String.class)
          .invoke(null, allocator, folder.toString());
    }
  }
}
