package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs {@code sluice run} again as the driver of a Spark application. Spark's own script starts it,
 * so that it finds the cluster, and its settings, as any other application does.
 */
public final class SparkSubmit {
  private static final Pattern MASTER =
      Pattern.compile("yarn|local|local(-cluster)?\\[[^]]+]|(spark|k8s)://.+");

  /**
   * Jars that Spark has too. Its own come first, so these would be sent to executors for nothing.
   */
  private static final Pattern IN_SPARK =
      Pattern.compile(
          "(org\\.apache\\.(arrow|commons|hadoop|parquet)|org\\.(antlr|slf4j|xerial)|com\\.github\\.luben"
              + "|com\\.fasterxml\\.jackson\\.core)\\..*");

  private static final byte[] JVM_WARNING = "WARNING: ".getBytes(UTF_8);

  private SparkSubmit() {}

  /** Where {@code spark-submit} enters. */
  public static void main(String[] args) {
    System.exit(Sluice.run(List.of(args), Streams.standard()));
  }

  /** Starts the driver on this process's streams, and gives its exit code. */
  static int run(String master, Map<String, String> settings, Arguments arguments)
      throws IOException {
    if (!MASTER.matcher(master).matches()) {
      throw new UsageException(
          "%s takes spark://HOST:PORT, yarn, k8s://URL or local[N], not '%s'"
              .formatted(RunCommand.MASTER, master));
    }
    List<String> command = new ArrayList<>(List.of(script().toString(), "--master", master));
    Path links = Files.createTempDirectory("sluice-spark");
    links.toFile().deleteOnExit();
    String cluster = link(present(clusterJar()), links);
    command.addAll(List.of("--deploy-mode", "client", "--name", "sluice run"));
    settings.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    command.addAll(
        List.of("--jars", libraries(settings, links), "--class", SparkSubmit.class.getName()));
    command.addAll(List.of(cluster, "run"));
    for (Arguments.Given option : arguments.options()) {
      Flag flag = option.flag();
      command.add(flag.parameter() == null ? flag.toString() : flag + "=" + option.value());
    }
    command.add("--");
    command.addAll(arguments.operands());

    var builder = new ProcessBuilder(command).inheritIO().redirectError(Redirect.PIPE);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder
        .environment()
        .merge("SPARK_SUBMIT_OPTS", driverFlags(cluster), (own, ours) -> ours + " " + own);
    return await(builder.start());
  }

  private static Path script() {
    String home = System.getenv().getOrDefault("SPARK_HOME", "");
    Stream<String> folders =
        home.isEmpty()
            ? Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            : Stream.of(home + "/bin");
    return folders
        .map(folder -> Path.of(folder, "spark-submit").toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "%s needs Apache Spark 4.2, but %s. Unpack it from https://spark.apache.org/downloads.html, and set SPARK_HOME to its folder"
                        .formatted(
                            RunCommand.MASTER,
                            home.isEmpty()
                                ? "no spark-submit is on the PATH"
                                : "there is no " + home + "/bin/spark-submit")));
  }

  /** Sluice's part that needs Spark, which the launcher keeps off the class path. */
  private static Path clusterJar() {
    return Path.of(System.getProperty("sluice.cluster.jar", "sluice-cluster.jar"));
  }

  private static Path present(Path jar) {
    if (!Files.isRegularFile(jar)) {
      throw new UsageException(RunCommand.MASTER + " needs " + jar + ", which is missing");
    }
    return jar;
  }

  /** The option replaces spark.jars, so it has to repeat those. */
  private static String libraries(Map<String, String> settings, Path links) throws IOException {
    List<String> jars = new ArrayList<>();
    jars.add(link(present(clusterJar().resolveSibling("sluice-spark.jar")), links));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (!IN_SPARK.matcher(String.valueOf(jar.getFileName())).matches()) {
        jars.add(link(jar, links));
      }
    }
    Optional.ofNullable(settings.get("spark.jars")).ifPresent(jars::add);
    return String.join(",", jars);
  }

  /** Spark reads a jar's path as a list, a glob and a URI, so it gets one with no odd character. */
  private static String link(Path jar, Path folder) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar.toAbsolutePath());
    link.toFile().deleteOnExit();
    return link.toUri().toString();
  }

  private static String driverFlags(String cluster) {
    List<String> flags = new ArrayList<>();
    if (System.getenv("SLUICE_DEBUG") == null) {
      flags.add(
          "-Dlog4j2.configurationFile=jar:" + cluster + "!/dev/sluice/cluster/log4j2.properties");
    }
    for (String stream : List.of("sluice.stdout.columns", "sluice.stderr.columns")) {
      if (System.getProperty(stream) != null) {
        flags.add("-D" + stream + "=" + Integer.getInteger(stream, 0));
      }
    }
    return String.join(" ", flags);
  }

  private static int await(Process driver) throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(driver)));
    try (InputStream errors = new BufferedInputStream(driver.getErrorStream())) {
      // The flags that Spark starts its JVM with draw warnings, which no other flag silences.
      while (skipsWarning(errors)) {}
      errors.transferTo(new FileOutputStream(FileDescriptor.err));
    }
    return driver.onExit().join().exitValue();
  }

  /** A signal ends the driver too, before the links to its jars go. */
  private static void stop(Process driver) {
    driver.toHandle().destroy();
    var _ = driver.onExit().join();
  }

  private static boolean skipsWarning(InputStream errors) throws IOException {
    errors.mark(JVM_WARNING.length);
    if (!Arrays.equals(errors.readNBytes(JVM_WARNING.length), JVM_WARNING)) {
      errors.reset();
      return false;
    }
    for (int next = 0; next >= 0 && next != '\n'; ) {
      next = errors.read();
    }
    return true;
  }
}
