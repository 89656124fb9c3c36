package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sparkpeer.SparkProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The packaged jar, given to spark-submit on a Spark that has only its own jars. */
@Tag("heavy")
class ClusterIT extends OnSpark {
  private static final String JAR = System.getProperty("sluice.spark.jar");

  @Test
  void theJarHasNoClassOutsideSluicesPackages() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      assertThat(jar.stream().map(entry -> entry.getName()).filter(name -> name.endsWith(".class")))
          .contains("dev/sluice/Filter.class", "dev/sluice/sql/grammar/SqlBaseParser.class")
          .allMatch(name -> name.startsWith("dev/sluice/"));
    }
  }

  @Test
  void anExecutorsDeathChangesNeitherRowsNorCounts() throws Exception {
    Path home = Files.createDirectory(folder.resolve("home"));
    List<String> arguments = new ArrayList<>();
    for (String setting :
        List.of(
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.executorEnv.SPARK_SCALA_VERSION=2.13",
            "spark.executorEnv.JAVA_HOME=" + System.getProperty("java.home"),
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -Dsluice.vectorBits=128",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.shuffle.io.maxRetries=0",
            "spark.sql.files.maxPartitionBytes=1m",
            "spark.serializer=org.apache.spark.serializer.KryoSerializer")) {
      arguments.addAll(List.of("--conf", setting));
    }
    arguments.addAll(List.of("--master", "local-cluster[2,1,1024]", "--jars", JAR));
    arguments.addAll(List.of("--class", ClusterJob.class.getName(), programJar()));
    arguments.addAll(List.of(folder.resolve("encoded").toString(), home.toString()));
    run(SparkProcess.submit(arguments, home), home.resolve("log"));

    Table.Expected expected = table.embedded(ClusterJob.filter("octet_length(s) > 1"));
    List<String> findings = Files.readAllLines(home.resolve("findings"));
    assertThat(home.resolve("died")).exists();
    assertThat(findings.get(0)).isEqualTo(expected.ids().toString());
    assertThat(Long.parseLong(findings.get(1)))
        .as("an ordinary accumulator, which counts the repeated tasks again")
        .isGreaterThan(expected.ids().size());
    assertThat(String.join("\n", findings.subList(2, findings.size())))
        .isEqualToIgnoringWhitespace(
            expected.waterfall().toJson().replace("octet_length(s) > 1", "bit_length(s) > 8"));
  }

  private static String programJar() throws Exception {
    Path classes =
        Path.of(ClusterJob.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String jar = folder.resolve("program.jar").toString();
    String program = ClusterJob.class.getName().replace('.', '/') + ".class";
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", classes.toString(), program);
    return jar;
  }

  private static void run(ProcessBuilder builder, Path log) throws Exception {
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded = process.waitFor(8, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(succeeded).withFailMessage(Files.readString(log).replace("%", "%%")).isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
