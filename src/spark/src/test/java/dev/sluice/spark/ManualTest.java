package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Compiles and runs the manual's example. */
class ManualTest extends OnSpark {
  private static final String PROGRAM =
      """
      import dev.sluice.*;
      import dev.sluice.spark.*;
      import dev.sluice.sql.*;

      public class Example {
        public static void run(org.apache.spark.sql.SparkSession spark) {
          var customerIds = org.roaringbitmap.RoaringBitmap.bitmapOf(1, 2, 3);
          EXAMPLE
        }
      }""";

  @Test
  void theExampleKeepsTheRowsThatItSays() throws Exception {
    SPARK
        .range(6)
        .selectExpr(
            "id AS customer_id",
            "if(id = 3, 'East', 'North') AS region",
            "array(named_struct('price', id * 60)) AS items")
        .write()
        .parquet(folder.resolve("orders").toString());
    String page = Files.readString(Path.of(System.getProperty("sluice.root"), "docs/spark.md"));
    String example = page.split("```java", 2)[1].split("```", 2)[0];
    Path source = folder.resolve("Example.java");
    Files.writeString(
        source,
        PROGRAM.replace("EXAMPLE", example.replace("parquet(\"", "parquet(\"" + folder + "/")));
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", source.toString())).isZero();

    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Example").getMethod("run", SparkSession.class).invoke(null, SPARK);
    }
    assertThat(SPARK.read().parquet(folder.resolve("kept").toString()).collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(2L);
  }
}
