package dev.sluice.cli;

import dev.sluice.cli.terminal.Terminal;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * Common jobs on the example files. The launcher runs them after a build, so that the JVM records
 * the classes they load in its AOT cache. None may load the Vector API, which the cache cannot
 * hold.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes the folder of the examples, an empty one to write into, and the name of the cache. */
  public static void main(String[] args) {
    // One class that the cache lacks would open the jars at every start, so main is run too.
    Sluice.main(new String[] {"--help"});
    for (List<String> job :
        args[2].equals("delta") ? deltaJobs(args[0], args[1]) : jobs(args[0], args[1])) {
      Streams standard = Streams.standard();
      Sluice.run(job, standard);
      OutputStream nowhere = OutputStream.nullOutputStream();
      Terminal screen = Terminal.screen(nowhere, Terminal.DEFAULT_COLUMNS, true);
      Sluice.run(job, new Streams(InputStream.nullInputStream(), nowhere, screen, screen));
    }
  }

  static List<List<String>> deltaJobs(String examples, String scratch) {
    String flows = examples + "/pipeline/onboarding.yaml";
    String warehouse = "--warehouse=" + scratch + "/warehouse";
    return List.of(
        List.of("run", flows, "--env=dev", warehouse),
        List.of("run", flows, "--env=dev", warehouse, "--full-refresh", "--metrics=-"),
        List.of(
            "filter",
            examples + "/customers.csv",
            "-w",
            "age > 18",
            "--to=delta",
            "-o",
            scratch + "/adults"));
  }

  static List<List<String>> jobs(String examples, String scratch) {
    String customers = examples + "/customers.csv";
    String copy = scratch + "/copy.";
    return List.of(
        List.of("schema", customers),
        List.of("filter", customers, "--spec", examples + "/smiths.yaml"),
        List.of("filter", customers, "--spec", examples + "/upsell.yaml", "--count"),
        List.of("filter", customers, "-w", "balance < 99.5", "-w", "joined > 2030-01-01"),
        List.of(
            "filter",
            customers,
            "--spec",
            examples + "/adults.json",
            "--select",
            "id,name",
            "-o",
            copy + "csv",
            "--waterfall",
            copy + "json"),
        List.of(
            "filter",
            customers,
            "-o",
            copy + "parquet",
            "-w",
            "age > 18",
            "--rejected",
            copy + "csv"),
        List.of("filter", copy + "parquet", "-w", "status = active", "-o", copy + "arrow"),
        List.of("filter", copy + "arrow", "-w", "age > 18", "-o", copy + "jsonl"),
        List.of("filter", copy + "jsonl", "-w", "age > 18"));
  }
}
