package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.config.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest extends PipelineTestBase {
  private static final String FAN_OUT =
      """
      - data_flow_id: 2
        data_flow_group: second
        bronze_database_dev: db
        bronze_table: raw
        silver_database_dev: db
        silver_table: other
        silver_transformation_json_dev: silver.yaml
      """;

  @BeforeEach
  void files() throws IOException {
    write("in/a.csv", "id,region\n1,US\n2,EU\n");
    write("silver.yaml", "[{target_table: clean}, {target_table: other, where_clause: id = 2}]");
  }

  private Settings mapping(Map<String, String> paths) {
    return new Settings("dev", warehouse().toString(), paths, null, null, List.of(), null);
  }

  @Test
  void productionFilesRunWithOnlyTheirPathsMapped() throws IOException {
    String silver =
        """
        "silver_catalog_dev": "main", "silver_database_dev": "silver", "silver_table": "%s",
        "silver_transformation_json_prod": "/Volumes/main/conf/%<s.json"
        """;
    write(
        "flows.json",
        """
        [{"data_flow_id": "1", "source_format": "cloudFiles",
          "source_details": {"source_path_dev": "s3://bucket/in/"},
          "bronze_catalog_dev": "main", "bronze_database_dev": "bronze", "bronze_table": "all", %s},
         {"data_flow_id": "2", "source_format": "delta", "overwrite": "false",
          "source_details": {"source_database": "main.bronze", "source_table": "all"}, %s}]
        """
            .formatted(silver.formatted("us"), silver.formatted("eu")));
    for (String region : List.of("us", "eu")) {
      String text =
          """
          [{"target_table": "%s", "source_format": "delta",\r
          \t"select_exp": ["id"], "where_clause": "region = upper('%<s')"}]
          """
              .formatted(region);
      Files.writeString(write("conf/" + region + ".json", ""), text, StandardCharsets.UTF_16);
    }
    Settings settings =
        mapping(Map.of("s3://bucket", folder.toString(), "/Volumes/main/", folder.toString()));

    done(run(settings, Storage.local(), false, "flows.json"));

    assertThat(rows("main.bronze.all")).containsExactly("1|US|null", "2|EU|null");
    assertThat(rows("main.silver.us")).containsExactly("1");
    assertThat(rows("main.silver.eu")).containsExactly("2");
  }

  @Test
  void allFaultsComeTogetherBeforeAnythingIsWritten() throws IOException {
    write(
        "flows.yaml",
        BRONZE + SILVER + RULES + "  bronze_cdc_apply_changes: {keys: [id]}\n" + FAN_OUT);
    write("rules.yaml", "{expect_or_dorp: {a: id > 0}, expect: {b: idd > 0}}");
    write(
        "silver.yaml",
        "[{target_table: clean, where_clauses: id = 1}, {target_table: other, where_clause: id >}]");

    assertThat(faults())
        .satisfiesExactlyInAnyOrder(
            f ->
                assertThat(f).startsWith("flows.yaml, flow 1: bronze_cdc_apply_changes is refused"),
            f -> assertThat(f).startsWith("rules.yaml, flow 1:").endsWith("mean expect_or_drop?"),
            f -> assertThat(f).startsWith("rules.yaml, flow 1: the rule b").contains("idd"),
            f -> assertThat(f).startsWith("silver.yaml, flow 1:").endsWith("mean where_clause?"),
            f ->
                assertThat(f)
                    .startsWith("silver.yaml, flow 2: where_clause")
                    .contains("ends too soon"));
    assertThat(warehouse()).doesNotExist();
  }

  @Test
  void silverIsCheckedAgainstTheColumnsThatBronzeWillHave() throws IOException {
    write("flows.yaml", BRONZE + SILVER);
    write("silver.yaml", "{target_table: clean, select_exp: [id, regoin, nope(id) AS x]}");

    assertThat(faults())
        .satisfiesExactly(
            f -> assertThat(f).contains("regoin", "region"), f -> assertThat(f).contains("nope"));
    assertThat(warehouse()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bronze_table_path_prod: /x                | bronze_table_path_dev is missing; it is given only for prod
          bronze_table_path_dev: ../x               | outside the warehouse
          bronze_table_path_dev: warehouse/../x     | outside the warehouse
          bronze_table_path_dev: s3://b/x           | outside the warehouse
          bronze_table_path_dev: gs://b/x           | not on this machine
          bronze_database_quarantin_dev: q          | did you mean bronze_database_quarantine_dev?
          bronze_database_quarantine_dev: q         | bronze_quarantine_table is missing
          bronze_quarantine_table: raw              | writes too
          bronze_partition_columns: regoin          | did you mean 'region'?
          bronze_reader_options: {dateFormat: dd}   | 'dateFormat', which Sluice does not know
          bronze_reader_options: {header: maybe}    | true or false
          bronze_reader_options: {sep: ab}          | one character
          bronze_reader_options: {cloudFiles.format: avro} | avro is refused
          bronze_table_properties: {delta.constraints.a: id > 0} | is refused
          bronze_table_properties: {delta.checkpointInterval: x} | table properties
          bronze_sinks: [{name: x}]                 | bronze_sinks is refused
          silver_table: clean                       | silver_database_dev is missing
          silver_partition_columns: id              | writes no silver table
          overwrite: true                           | overwrite is refused
          bronze_table: again                       | duplicate key
          """)
  void aKeyIsRefusedWithItsReason(String key, String reason) throws IOException {
    write("flows.yaml", BRONZE + "  " + key + "\n");

    assertThat(faults()).anySatisfy(fault -> assertThat(fault).contains("flows.yaml", reason));
    assertThat(warehouse()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../up", "/tmp/x", "a/b", "a\\b", "`..`", "_delta_log"})
  void noNameLeadsOutOfItsFolder(String name) throws IOException {
    for (String flow :
        List.of(
            BRONZE.replace("raw", "'" + name + "'"),
            BRONZE.replace("db", "'" + name + "'"),
            BRONZE + "  bronze_catalog_dev: '" + name + "'\n")) {
      write("flows.yaml", flow);

      assertThat(faults()).singleElement().asString().contains("is no table name");
    }
  }

  @Test
  void aMappedPathMayBeWrittenButNotLeft() throws IOException {
    Settings settings = mapping(Map.of("/mnt", warehouse() + "-2"));
    write("flows.yaml", BRONZE + "  bronze_table_path_dev: /mnt/../etc/t\n");
    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(() -> run(settings, Storage.local(), false))
        .withMessageContaining("outside the warehouse");

    write("flows.yaml", BRONZE + "  bronze_table_path_dev: /mnt/t\n" + FAN_OUT);
    done(run(settings, Storage.local(), false));

    assertThat(folder.resolve("warehouse-2/t/_delta_log")).isDirectory();
    assertThat(rows("db.other")).containsExactly("2|EU|null");
  }

  @Test
  void flowsRunInTheOrderOfTheirTablesButNotInACircle() throws IOException {
    String chained =
        """
        - data_flow_id: %s
          source_format: delta
          source_details: {source_database: db, source_table: %s}
          silver_database_dev: db
          silver_table: %s
          silver_transformation_json_dev: silver.yaml
        """;
    write("flows.yaml", chained.formatted(2, "clean", "other") + BRONZE + SILVER);
    succeed();
    assertThat(rows("db.other")).containsExactly("2|EU|null");

    write(
        "flows.yaml",
        chained.formatted(2, "clean", "other") + chained.formatted(1, "other", "clean"));
    assertThat(faults()).hasSize(2).allMatch(fault -> fault.contains("circle"));
  }

  @Test
  void aLaterFileReplacesAFlowOnlyIfItWritesTheSameTables() throws IOException {
    write("flows.yaml", BRONZE);
    write("later.yaml", BRONZE + "  bronze_partition_columns: region\n");
    done(run(settings(), Storage.local(), false, "flows.yaml", "later.yaml"));
    assertThat(table("db.raw").partitionColumns()).containsExactly("region");

    write("later.yaml", BRONZE.replace("raw", "new"));
    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(() -> run(settings(), Storage.local(), false, "flows.yaml", "later.yaml"))
        .withMessageContaining("writes other tables");
    write("flows.yaml", BRONZE + BRONZE);
    assertThat(faults()).first().asString().contains("two flows in this file");
  }

  @Test
  void onlyTheSelectedFlowsAndLayersAreJudged() throws IOException {
    String kafka = "- {data_flow_id: 3, source_format: kafka, bronze_table: k}\n";
    write("flows.yaml", BRONZE + SILVER + "  silver_sinks: [x]\n" + FAN_OUT + kafka);
    String warehouse = warehouse().toString();

    var bronze = new Settings("dev", warehouse, Map.of(), null, null, List.of("1"), Layer.BRONZE);
    assertThat(done(run(bronze, Storage.local(), false))).hasSize(1);
    var group = new Settings("dev", warehouse, Map.of(), null, "second", List.of(), null);
    assertThat(done(run(group, Storage.local(), false))).hasSize(1);

    assertThat(rows("db.other")).containsExactly("2|EU|null");
    assertThat(warehouse().resolve("db/clean")).doesNotExist();
    assertThat(faults()).anyMatch(fault -> fault.contains("kafka is refused"));
  }

  @Test
  void yamlAnchorsAreResolvedAndScalarsKeptAsTyped() throws IOException {
    write(
        "flows.yaml",
        """
        - &first
          data_flow_id: 007
          source_format: cloudFiles
          source_details: {source_path_dev: in}
          bronze_database_dev: no
          bronze_table: one
        - {<<: *first, data_flow_id: 008, bronze_table: two}
        """);

    assertThat(succeed())
        .extracting(outcome -> outcome.stage().flow())
        .containsExactly("007", "008");
    assertThat(rows("no.two")).isEqualTo(rows("no.one")).hasSize(2);
  }

  @Test
  void aSourceMustExistAndHoldNoTable() throws IOException {
    write("flows.yaml", BRONZE.replace(": in", ": elsewhere"));
    assertThat(faults()).singleElement().asString().contains("does not exist");
    write("flows.yaml", BRONZE.replace(": in", ": ."));
    assertThat(faults()).anyMatch(fault -> fault.contains("lie one in the other"));
    write("flows.yaml", FAN_OUT);
    assertThat(faults()).singleElement().asString().contains("no Delta table is at");
  }

  @Test
  void aFaultyBronzeRuleHidesNoFaultOfSilver() throws IOException {
    write("flows.yaml", BRONZE + RULES + SILVER);
    write("rules.yaml", "expect: {known: idd > 0}");
    write("silver.yaml", "{target_table: clean, where_clause: nope = 1}");
    write("in/a.csv", "id\n1\n");
    assertThat(faults())
        .satisfiesExactly(
            fault -> assertThat(fault).contains("unknown column 'idd'"),
            fault -> assertThat(fault).contains("unknown column 'nope'"));
  }

  @Test
  void aNameMustFitAFolderInBytes() throws IOException {
    write("flows.yaml", BRONZE.replace("raw", "\u00e9".repeat(128)));
    assertThat(faults()).singleElement().asString().contains("too long");
  }

  @Test
  void anAppendOnlyTableIsRefusedARebuildBeforeItsQuarantineHasOne() throws IOException {
    String flow = BRONZE + RULES + "  bronze_table_properties: {delta.appendOnly: %s}\n";
    write("flows.yaml", flow.formatted(true));
    write("rules.yaml", "expect_or_drop: {positive: id > 0}");
    write("in/a.csv", "id\n0\n1\n");
    succeed();
    assertThatThrownBy(this::refresh).hasMessageContaining("delta.appendOnly");
    assertThat(table("db.bad").version()).isZero();
    write("flows.yaml", flow.formatted(false));
    done(refresh());
    assertThat(rows("db.raw")).containsExactly("1|null");
  }

  private List<Fault> planFaults(String file, String warehouse) {
    return Onboarding.plan(List.of(file), new Settings("dev", warehouse), Storage.local()).faults();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3:/bucket/lake", "dbfs:/lake", "gs://bucket/lake", "file:///lake"})
  void aWarehouseElsewhereIsNoLocalFolder(String warehouse) throws IOException {
    assertThat(planFaults(write("flows.yaml", BRONZE).toString(), warehouse))
        .singleElement()
        .asString()
        .contains(warehouse, "neither a folder");
  }

  @Test
  void keysInAPathAreRefusedAndNotRepeated() throws IOException {
    String path = "s3a://AKIA:hush/" + "hush".repeat(40) + "@bucket/a";
    String plain = write("plain.yaml", BRONZE).toString();
    String flows = write("flows.yaml", BRONZE.replace("dev: in", "dev: " + path)).toString();
    String warehouse = warehouse().toString();
    for (List<Fault> faults :
        List.of(
            planFaults(plain, path),
            planFaults(flows, warehouse),
            planFaults(path, warehouse),
            Onboarding.plan(
                    List.of(flows), mapping(Map.of(path, folder.toString())), Storage.local())
                .faults())) {
      assertThat(faults).isNotEmpty().asString().contains("://***@").doesNotContain("hush");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dev: in    | dev: 'in/{day}'
          dev: in    | dev: '{uc_volume_path}/in'
          dev: in    | dev: 'in/${var.folder}/*.csv'
          dev: db    | dev: '{uc_catalog_name}.db'
          table: raw | table: 'raw_{{ run_id }}'
          table: raw | table: raw\\n  bronze_table_path_dev: 'warehouse/{name}'
          table: raw | table: raw\\n  bronze_reader_options: {pathGlobFilter: '{prefix}*'}
          """)
  void anUnfilledPlaceholderIsAFault(String filled, String unfilled) throws IOException {
    write("flows.yaml", BRONZE.replace(filled, unfilled.translateEscapes()));
    assertThat(faults()).singleElement().asString().contains("still has the placeholder {");
    assertThat(warehouse()).doesNotExist();
  }

  @Test
  void aMappingFillsAPlaceholderAndAGlobKeepsItsBraces() throws IOException {
    write("flows.yaml", BRONZE.replace("dev: in", "dev: '{volume}/in/{a,b}.csv'"));
    done(run(mapping(Map.of("{volume}", folder.toString())), Storage.local(), false));
    assertThat(rows("db.raw")).hasSize(2);
  }

  @Test
  void anObjectWithAFoldersNameIsAFaultUnlessItIsAnEmptyMarker() throws IOException {
    write("flows.yaml", BRONZE);
    Path object = write("object", "id\n3\n");
    Storage bucket =
        new WatchedStorage(_ -> {}) {
          @Override
          public Optional<InputFile> find(String path) throws IOException {
            return super.find(path.endsWith("/in") ? object.toString() : path);
          }
        };
    assertThatExceptionOfType(ConfigurationException.class)
        .isThrownBy(() -> run(settings(), bucket, false))
        .withMessageContaining("both an object and a folder");
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> new Inputs(allocator).storage(bucket).open(folder + "/in"));

    write("object", "");
    done(run(settings(), bucket, false));
    assertThat(rows("db.raw")).hasSize(2);
  }
}
