package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.DisplayText;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.config.Settings;
import dev.sluice.pipeline.run.RunOptions;
import dev.sluice.pipeline.run.Runner;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder with {@code flows.yaml}, the files that it names, and a warehouse. */
abstract class PipelineTestBase {
  /** A flow from the folder {@code in} to the table {@code db.raw}, to which keys can be added. */
  static final String BRONZE =
      """
      - data_flow_id: 1
        source_format: cloudFiles
        bronze_database_dev: db
        bronze_table: raw
        source_details:
          source_path_dev: in
      """;

  static final String DDL = "    source_schema_path: schema.ddl\n";

  /** The keys for {@code db.clean}, by {@code silver.yaml}. */
  static final String SILVER =
      """
        silver_database_dev: db
        silver_table: clean
        silver_transformation_json_dev: silver.yaml
      """;

  /** The keys for {@code rules.yaml} at bronze, with {@code db.bad} for quarantine. */
  static final String RULES =
      """
        bronze_data_quality_expectations_json_dev: rules.yaml
        bronze_quarantine_table: bad
      """;

  final BufferAllocator allocator = new RootAllocator();
  @TempDir Path folder;

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Path warehouse() {
    return folder.resolve("warehouse");
  }

  Settings settings() {
    return new Settings("dev", warehouse().toString());
  }

  List<Outcome> run(Settings settings, Storage storage, boolean fullRefresh, String... files)
      throws IOException {
    List<String> paths =
        (files.length == 0 ? List.of("flows.yaml") : List.of(files))
            .stream().map(name -> folder.resolve(name).toString()).toList();
    Plan plan = Onboarding.plan(paths, settings, storage);
    return run(plan, new RunOptions(storage, ZoneOffset.UTC, 2, fullRefresh));
  }

  /** Where another engine takes over. */
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    try (Runner runner = new Runner(plan, options, allocator)) {
      return runner.run((_, _) -> {}, _ -> {});
    }
  }

  List<Outcome> run() throws IOException {
    return run(settings(), Storage.local(), false);
  }

  List<Outcome> refresh() throws IOException {
    return run(settings(), Storage.local(), true);
  }

  List<Outcome> succeed() throws IOException {
    return done(run());
  }

  static List<Outcome> done(List<Outcome> outcomes) {
    assertThat(outcomes)
        .allSatisfy(o -> assertThat(o.status()).as(o.message()).isEqualTo(Outcome.Status.DONE));
    return outcomes;
  }

  /** The faults of a run, with paths relative to the folder. */
  List<String> faults() {
    return catchThrowableOfType(ConfigurationException.class, this::run).faults().stream()
        .map(fault -> fault.toString().replace(folder + "/", ""))
        .toList();
  }

  DeltaTable table(String name) throws IOException {
    return DeltaTable.require(
        Storage.local(), warehouse().resolve(name.replace('.', '/')).toString());
  }

  String columns(String table) throws IOException {
    return table(table).schema().getFields().stream()
        .map(field -> field.getName() + " " + SparkSql.typeName(field))
        .collect(Collectors.joining(", "));
  }

  /** Each row as its cells with bars between them, sorted. */
  List<String> rows(String table) throws IOException {
    return rows(table(table));
  }

  List<String> rows(DeltaTable table) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Source source = table.open(allocator)) {
      List<Integer> all = IntStream.range(0, source.schema().getFields().size()).boxed().toList();
      new Workforce(1)
          .forEachBatch(
              source,
              all,
              batch -> {
                List<DisplayText> texts =
                    all.stream().map(c -> DisplayText.of(batch.rows().getVector(c), null)).toList();
                IntStream.range(0, batch.rowCount())
                    .mapToObj(row -> texts.stream().map(text -> text.get(row)))
                    .forEach(cells -> rows.add(cells.collect(Collectors.joining("|"))));
              });
    }
    return rows.stream().sorted().toList();
  }
}
