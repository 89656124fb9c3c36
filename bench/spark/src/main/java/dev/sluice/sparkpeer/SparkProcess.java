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

/** Starts Spark on loopback to run some SQL. It needs no class of Spark itself. */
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
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            classPath(),
            SparkProcess.class.getPackageName() + ".SparkScript",
            String.valueOf(threads)));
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

  private static String classPath() throws IOException {
    try (InputStream jars = SparkProcess.class.getResourceAsStream("/spark.classpath")) {
      var own = SparkProcess.class.getProtectionDomain().getCodeSource().getLocation();
      return Path.of(own.toURI())
          + File.pathSeparator
          + new String(Objects.requireNonNull(jars).readAllBytes(), UTF_8);
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }
}
