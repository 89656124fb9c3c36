package dev.sluice.sparkpeer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Starts Spark on loopback, in a JVM of its own. It needs no class of Spark itself. */
public final class SparkProcess {
  /** The file in the process's folder that gets each row of each result, as a line. */
  public static final String RESULTS = "results.txt";

  /** The file in that folder that gets Spark's version. */
  public static final String VERSION = "version.txt";

  static final String SCRIPT = "script.sql";

  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.util.calendar");

  private SparkProcess() {}

  /** A process that runs statements of one line each, and keeps its own files in a folder. */
  public static ProcessBuilder of(List<String> statements, int threads, Path folder)
      throws IOException {
    Files.write(folder.resolve(SCRIPT), statements);
    String main = SparkProcess.class.getPackageName() + ".SparkScript";
    return java(
        ownClasses() + File.pathSeparator + sparkJars(), List.of(main, "" + threads), folder);
  }

  /**
   * Spark's {@code spark-submit}, with nothing but Spark and Delta on its class path. The folder
   * becomes Spark's home, from which a {@code local-cluster} starts its executors.
   */
  public static ProcessBuilder submit(List<String> arguments, Path folder) throws IOException {
    Path jars = install(folder);
    List<String> command = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit"));
    command.addAll(arguments);
    ProcessBuilder process = java(jars + File.separator + "*", command, folder);
    process.environment().put("SPARK_HOME", folder.toAbsolutePath().toString());
    return process;
  }

  /** Makes a folder a Spark home, by linking the jars into it, and returns where they are. */
  static Path install(Path home) throws IOException {
    Path jars = Files.createDirectories(home.toAbsolutePath().resolve("jars"));
    for (String jar : sparkJars().split(File.pathSeparator, -1)) {
      Path link = jars.resolve(Path.of(jar).getFileName());
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, Path.of(jar));
    }
    return jars;
  }

  private static ProcessBuilder java(String classPath, List<String> arguments, Path folder) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-cp",
            classPath));
    command.addAll(arguments);
    var process = new ProcessBuilder(command).directory(folder.toFile());
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    process.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
    process.environment().put("LC_ALL", "C.UTF-8");
    return process;
  }

  /** A Delta table's folder, as SQL names it. */
  public static String table(Path folder) {
    return "delta.`" + folder.toAbsolutePath().toString().replace("`", "``") + "`";
  }

  /** The jar or folder that holds this module. */
  public static Path ownClasses() throws IOException {
    try {
      return Path.of(
          SparkProcess.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  private static String sparkJars() throws IOException {
    try (InputStream jars = SparkProcess.class.getResourceAsStream("/spark.classpath")) {
      return new String(Objects.requireNonNull(jars).readAllBytes(), UTF_8);
    }
  }
}
