package dev.sluice.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Term;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Starts each engine in a process of its own.
 *
 * @param root the checkout
 * @param peers the folder that the peers are installed in
 * @param sluiceFlags more flags for Sluice's JVM
 */
public record Launcher(Path root, Path peers, List<String> sluiceFlags) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The Python binding's allocator reuses freed pages. The Node.js binding has glibc's, which
   * without these gives them back at whim, and then takes up to twice as long.
   */
  private static final Map<String, String> KEEP_FREED_MEMORY =
      Map.of(
          "MALLOC_TRIM_THRESHOLD_", String.valueOf(16L << 30),
          "MALLOC_TOP_PAD_", String.valueOf(256 << 20),
          "MALLOC_MMAP_MAX_", "0");

  /** The JVM that runs this one. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Runs a class in a JVM that is set up for Arrow. */
  public static ProcessBuilder jvm(
      List<String> flags, String classPath, Class<?> main, String... arguments) {
    var process =
        new ProcessBuilder(
            java(),
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow");
    process.command().addAll(flags);
    process.command().addAll(List.of("-cp", classPath, main.getName()));
    process.command().addAll(List.of(arguments));
    return process;
  }

  /** Runs one of the Python scripts. */
  public ProcessBuilder python(String script, String... arguments) {
    return script(peers.resolve("conda/bin/python").toString(), script, arguments);
  }

  /** Runs Polars through whichever of its bindings is installed. */
  public ProcessBuilder polars(int threads, String... arguments) {
    Path modules = peers.resolve("node/node_modules");
    ProcessBuilder process =
        Files.isDirectory(modules)
            ? script("node", "polars_peer.js", arguments)
            : python("polars_peer.py", arguments);
    process.environment().put("NODE_PATH", modules.toString());
    process.environment().put("POLARS_MAX_THREADS", String.valueOf(threads));
    return process;
  }

  /** Measures a job's cases, reporting each as it ends. */
  public void run(Job job, Consumer<Measurement> results) throws IOException, InterruptedException {
    if (!job.engine().isPeer()) {
      launch(job, results);
      return;
    }
    // Cases that differ only for Sluice are one and the same to a peer, and are measured once.
    var alike =
        job.cases().stream()
            .collect(groupingBy(Launcher::asPeersSeeIt, LinkedHashMap::new, toList()));
    List<Case> distinct = new ArrayList<>();
    Map<String, List<Case>> standsFor = new HashMap<>();
    alike.forEach(
        (seen, cases) -> {
          Case first = cases.getFirst();
          distinct.add(
              new Case(
                  first.name(),
                  first.group(),
                  seen.table(),
                  seen.terms(),
                  seen.work(),
                  null,
                  seen.columns(),
                  null));
          standsFor.put(first.name(), cases);
        });
    distinct.sort(comparing(Case::table));
    launch(
        new Job(job.engine(), job.data(), distinct, job.threads(), job.budget()),
        result ->
            standsFor
                .getOrDefault(result.name(), List.of())
                .forEach(c -> results.accept(result.named(c.name()))));
  }

  private record PeerWork(String table, List<Term> terms, Case.Work work, List<String> columns) {}

  private static PeerWork asPeersSeeIt(Case c) {
    return new PeerWork(
        DataFolder.forPeers(c.table()),
        c.plainTerms(),
        c.work() == Case.Work.COUNT ? Case.Work.COUNT : Case.Work.GATHER,
        c.columns());
  }

  private void launch(Job job, Consumer<Measurement> results)
      throws IOException, InterruptedException {
    switch (job.engine()) {
      case ARROW -> converse(python("arrow_peer.py"), scriptJob(job, job.threads()), results);
      case POLARS -> {
        // Polars sizes its pool once, as it starts.
        for (int threads : job.threads()) {
          ProcessBuilder polars = polars(threads);
          polars.environment().putAll(KEEP_FREED_MEMORY);
          converse(polars, scriptJob(job, List.of(threads)), results);
        }
      }
      default -> {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
          out.writeObject(job);
        }
        List<String> flags = new ArrayList<>();
        if (job.engine() == Engine.SLUICE) {
          flags.add("--add-modules=jdk.incubator.vector");
          flags.addAll(sluiceFlags);
        }
        String classPath = System.getProperty("java.class.path");
        converse(jvm(flags, classPath, JvmEngine.class), bytes.toByteArray(), results);
      }
    }
  }

  private ProcessBuilder script(String interpreter, String script, String... arguments) {
    var process =
        new ProcessBuilder(interpreter, root.resolve("bench/peers").resolve(script).toString());
    process.command().addAll(List.of(arguments));
    return process;
  }

  /** The job as the scripts read it. */
  private static byte[] scriptJob(Job job, List<Integer> threads) throws IOException {
    List<Map<String, Object>> cases = new ArrayList<>();
    for (Case c : job.cases()) {
      Map<String, Object> task = new HashMap<>();
      task.put("name", c.name());
      task.put("threads", threads.stream().filter(c.group()::runsOn).toList());
      task.put("table", job.data().file(c.table()).toString());
      task.put("counts", c.work() == Case.Work.COUNT);
      task.put("terms", c.terms());
      task.put("budget", job.budget().of(c));
      task.put("columns", c.columns());
      if (job.engine() == Engine.POLARS) {
        List<String> queries = SqlDialect.POLARS.queries(c, job.data().schema(c.table()));
        task.put("queries", queries.stream().map(PolarsQuery::of).toList());
      }
      c.keys().ifPresent(keys -> task.put("keys", job.data().file(keys.table()).toString()));
      cases.add(task);
    }
    return JSON.writeValueAsBytes(Map.of("cases", cases));
  }

  private static void converse(ProcessBuilder command, byte[] job, Consumer<Measurement> results)
      throws IOException, InterruptedException {
    Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      try (OutputStream in = process.getOutputStream()) {
        in.write(job);
      }
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith("{\"")) {
          results.accept(JSON.readValue(line, Measurement.class));
        } else {
          System.err.println(line); // Such as the JVM's own logs.
        }
      }
      if (process.waitFor() != 0) {
        System.err.println(command.command().getLast() + " ended with " + process.exitValue());
      }
    } finally {
      process.destroy();
    }
  }
}
