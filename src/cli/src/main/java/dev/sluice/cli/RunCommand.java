package dev.sluice.cli;

import java.io.IOException;
import java.util.List;

/** {@code sluice run}. It names no class of the pipelines, as every command loads it. */
final class RunCommand implements Command {
  static final Flag ENV = Flag.valued("env", "ENV", "Use the keys that end in _ENV");
  static final Flag WAREHOUSE =
      Flag.valued("warehouse", "DIR", "Tables go to DIR/catalog/database/table");
  static final Flag MAP_PATH =
      Flag.valued("map-path", "FROM=TO", "Replace the start of paths, such as s3://my-bucket")
          .repeatable();
  static final Flag BASE_DIR =
      Flag.valued("base-dir", "DIR", "Where relative paths start (default: at their file)");
  static final Flag GROUP = Flag.valued("group", "G", "Only the flows of this data_flow_group");
  static final Flag FLOW =
      Flag.valued("flow", "ID", "Only the flow with this data_flow_id").repeatable();
  static final Flag LAYER =
      Flag.valued("layer", "LAYER", "Only bronze, or only silver")
          .offering(List.of("bronze", "silver"));
  static final Flag FULL_REFRESH =
      Flag.toggle("full-refresh", "Rebuild the tables from all of their input");
  static final Flag DRY_RUN =
      Flag.toggle("dry-run", "Check everything and print the plan, but write nothing");
  static final Flag METRICS =
      Flag.valued("metrics", "FILE.json", "Write the counts of each table, clause and rule");
  static final Flag MASTER =
      Flag.valued("master", "URL", "Run on Apache Spark, such as spark://host:7077 or yarn");
  static final Flag SPARK_CONF =
      Flag.valued("spark-conf", "KEY=VALUE", "A setting of Spark's, with --master").repeatable();

  @Override
  public Usage usage() {
    return new Usage(
        "run",
        "ONBOARDING... --env ENV --warehouse DIR [OPTION...]",
        "Bring the bronze and silver Delta tables of DLT-META onboarding files up to date.",
        List.of(
            new Usage.Section("Where", List.of(ENV, WAREHOUSE, MAP_PATH, BASE_DIR)),
            new Usage.Section("What", List.of(GROUP, FLOW, LAYER, FULL_REFRESH, DRY_RUN)),
            new Usage.Section(
                "How", List.of(METRICS, StepFlags.TIME_ZONE, ReadFlags.THREADS, OutputFlags.QUIET)),
            new Usage.Section("On a cluster", List.of(MASTER, SPARK_CONF))),
        """
        Each source file is taken in once, so a run may be repeated, or killed and started again.

        Example:
          sluice run examples/pipeline/onboarding.yaml --env dev --warehouse warehouse
        """);
  }

  @Override
  public void run(Arguments arguments, Streams streams) throws IOException {
    new PipelineRun(arguments, streams).run();
  }
}
