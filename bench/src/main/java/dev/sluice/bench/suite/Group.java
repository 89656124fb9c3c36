package dev.sluice.bench.suite;

import java.util.Locale;

/** Cases that share a goal and a table in the report. */
public enum Group {
  TPCH("The scans of TPC-H"),
  GENERATED("Generated conditions"),
  EIGHT("The eight cases"),
  SHAPES("Other types, layouts and kinds of step"),
  SELECT("Waterfall only, against the peers' row count"),
  STREAM("Batches of 8,192 rows through stream"),
  SQL("Spark SQL expressions"),
  SQL_WHERE("SQL beside the equal where step"),
  SWEEP("Selectivity sweep"),
  OWN("Your file"),
  COMMAND("The command, file to file"),
  FAN_OUT("A pipeline's fan-out, from one Delta table to eight");

  private final String title;

  Group(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The name on the command line. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether cases are held against another of Sluice's own times, and not against peers. */
  public boolean comparesWithItself() {
    return this == STREAM || this == SQL_WHERE;
  }

  /** Whether cases are timed as whole processes. */
  public boolean runsProcesses() {
    return this == COMMAND || this == FAN_OUT;
  }

  /** Whether cases run on this many threads. */
  public boolean runsOn(int threads) {
    return threads == 1 || !(comparesWithItself() || this == SWEEP);
  }
}
