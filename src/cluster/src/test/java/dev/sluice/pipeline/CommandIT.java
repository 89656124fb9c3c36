package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.s3server.S3Server;
import dev.sluice.spark.SparkFilter;
import dev.sluice.sparkpeer.SparkProcess;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code sluice run --master}, on a Spark that has only its own jars, and none of Delta's. */
@Tag("heavy")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class CommandIT extends PipelineTestBase {
  private static final Pattern DELTA = Pattern.compile("(delta|unitycatalog)-.*");
  private static final Pattern TESTS =
      Pattern.compile(
          ".*(src.(cluster|spark).target|-tests\\.jar|junit|assertj|surefire|bench.spark|s3-server|delta-spark|unitycatalog).*");

  private Process command;

  @AfterEach
  void stop() throws IOException {
    command.descendants().forEach(ProcessHandle::destroyForcibly);
    command.destroyForcibly();
    // JUnit would warn about each link.
    FileUtils.deleteDirectory(folder.resolve("spark home/jars").toFile());
  }

  private void start(String master, String warehouse, String... more) throws IOException {
    Path home = Files.createDirectories(folder.resolve("spark home"));
    ProcessBuilder process = SparkProcess.submit(List.of(), home);
    String java = process.command().getFirst();
    String submit = process.command().stream().skip(1).collect(Collectors.joining("' '", "'", "'"));
    Path script =
        write(
            "spark home/bin/spark-submit",
            "#!/bin/sh\nexec '%s' $SPARK_SUBMIT_OPTS %s \"$@\"\n".formatted(java, submit));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    try (Stream<Path> jars = Files.list(home.resolve("jars"))) {
      for (Path jar :
          jars.filter(own -> DELTA.matcher(own.getFileName().toString()).matches()).toList()) {
        Files.delete(jar);
      }
    }
    // The command sends its class path to the cluster, so what Spark has is kept off that.
    Map<Boolean, String> inSpark =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(TESTS.asMatchPredicate().negate())
            .collect(
                Collectors.partitioningBy(
                    jar -> Files.exists(home.resolve("jars").resolve(Path.of(jar).getFileName())),
                    Collectors.joining(File.pathSeparator)));
    List<String> words = new ArrayList<>(List.of(java, "-Xbootclasspath/a:" + inSpark.get(true)));
    Path cluster =
        Files.copy(Path.of("target/sluice-cluster.jar"), home.resolve("sluice-cluster.jar"));
    Files.copy(
        Path.of(
            URI.create(
                SparkFilter.class.getProtectionDomain().getCodeSource().getLocation().toString())),
        home.resolve("sluice-spark.jar"));
    words.add("-Dsluice.cluster.jar=" + cluster);
    words.addAll(
        List.of("-cp", inSpark.get(false), "dev.sluice.cli.Sluice", "run", folder + "/flows.yaml"));
    words.addAll(
        List.of("--env", "dev", "--warehouse", warehouse, "--master", master, "--metrics", "-"));
    for (String setting :
        List.of(
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.executorEnv.SPARK_SCALA_VERSION=2.13",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.serializer=org.apache.spark.serializer.KryoSerializer",
            "spark.sql.shuffle.partitions=2",
            "spark.sql.files.maxPartitionBytes=1m")) {
      words.addAll(List.of("--spark-conf", setting));
    }
    words.addAll(List.of(more));
    process.environment().putAll(S3Server.shared().environment());
    process.environment().put("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    process
        .redirectOutput(folder.resolve("out").toFile())
        .redirectError(folder.resolve("err").toFile());
    command = process.command(words).start();
  }

  private String errors() throws IOException {
    return Files.readString(folder.resolve("err"));
  }

  @Test
  void anExecutorsDeathChangesNeitherTablesNorMetrics() throws Exception {
    String bucket = S3Server.shared().newFolder();
    write("flows.yaml", BRONZE.replace("dev: in", "dev: " + bucket + "/in") + DDL + RULES + SILVER);
    write("schema.ddl", "id INT, n INT");
    write("rules.yaml", "expect_or_drop: {read: _rescued_data IS NULL}");
    for (int file = 0; file < 30; file++) {
      String csv =
          IntStream.range(file * 2000, (file + 1) * 2000)
              .mapToObj(id -> id + "," + (id % 11 == 0 ? "x" : id % 10) + "\n")
              .collect(Collectors.joining("", "id,n\n", ""));
      try (OutputFile output = Storage.anywhere().create(bucket + "/in/" + file + ".csv")) {
        output.channel().write(StandardCharsets.UTF_8.encode(csv));
        output.publish();
      }
    }
    String silver =
        "{target_table: clean, select_exp: [id, '%s AS m'], where_clause: [m > 5, id %% 3 = 0]}";
    write("silver.yaml", silver.formatted("n + 1"));
    String expected = Metrics.toJson(done(run(settings(), Storage.anywhere(), false)));

    write("silver.yaml", silver.formatted("aggregate(array(n), 1, (a, b) -> a + b)"));
    String warehouse = bucket + "/warehouse";
    start("local-cluster[2,1,1024]", warehouse);
    while (command.isAlive() && countFiles(warehouse + "/db/raw") < 6) {
      Thread.sleep(20);
    }
    List<ProcessHandle> executors =
        command
            .descendants()
            .filter(
                own ->
                    own.parent()
                        .flatMap(ProcessHandle::parent)
                        .filter(command.toHandle()::equals)
                        .isPresent())
            .filter(own -> own.info().command().orElse("").endsWith("java"))
            .toList();
    assertThat(executors).as(errors()).hasSize(2);
    executors.getFirst().destroyForcibly();
    assertThat(DeltaTable.find(Storage.anywhere(), warehouse + "/db/raw"))
        .as("the job is under way")
        .isEmpty();

    assertThat(command.waitFor()).as(errors()).isZero();
    assertThat(errors())
        .contains("spark: Lost executor")
        .doesNotContain("WARNING", "INFO", "\tat ");
    // Spark's bronze table has more files for silver to read.
    assertThat(Files.readString(folder.resolve("out")).replace(warehouse, warehouse().toString()))
        .isEqualTo(expected.replace("\"files_read\" : 1,", "\"files_read\" : 30,"));
    for (String name : List.of("raw", "bad", "clean")) {
      assertThat(rows(DeltaTable.require(Storage.anywhere(), warehouse + "/db/" + name)))
          .isNotEmpty()
          .isEqualTo(rows("db." + name));
    }
  }

  private static int countFiles(String table) throws IOException {
    return Storage.anywhere().isFolder(table) ? Storage.anywhere().list(table, 1).size() : 0;
  }

  @Test
  void theDriversExitCodeIsTheCommands() throws Exception {
    write("flows.yaml", BRONZE + RULES);
    write("rules.yaml", "expect_or_fail: {positive: id > 0}");
    write("in/a.csv", "id\n1\n0\n");
    start("local[1]", warehouse().toString(), "--quiet");

    assertThat(command.waitFor()).as(errors()).isEqualTo(3);
    assertThat(errors().lines()).singleElement().asString().contains("a.csv, line 3", "positive");
    assertThat(warehouse()).doesNotExist();
  }
}
