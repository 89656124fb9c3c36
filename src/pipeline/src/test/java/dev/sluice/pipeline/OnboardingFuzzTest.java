package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.config.Settings;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any bytes, as a pipeline's files, give faults that name a file, or a plan that is safe to run.
 * Form feeds part the files. The planner sees those alone, and nothing is run.
 */
public class OnboardingFuzzTest {
  private static final List<String> NAMES =
      List.of(
          "onboarding",
          "conf/orders.ddl",
          "conf/orders_expectations.yaml",
          "conf/transformations.yaml");
  private static final String PROJECT = "/project/";
  private static final Path WAREHOUSE = Path.of("/warehouse");

  public static List<String> seeds() throws IOException {
    Path example = Path.of(System.getProperty("sluice.root"), "examples", "pipeline");
    StringBuilder files = new StringBuilder(Files.readString(example.resolve("onboarding.yaml")));
    for (String name : NAMES.subList(1, NAMES.size())) {
      files.append('\f').append(Files.readString(example.resolve(name)));
    }
    return List.of(
        "!%20 x",
        "!%A",
        files.toString(),
        """
        [{"data_flow_id": 1, "source_format": "delta", "overwrite": "false",
          "source_details": {"source_database": "c.raw", "source_table": "t"},
          "bronze_catalog_dev": "c", "bronze_database_dev": "b", "bronze_table": "`t`",
          "bronze_table_path_dev": "/warehouse/x/../t", "bronze_partition_columns": "a,b",
          "bronze_table_properties": {"pipelines.reset.allowed": "false"}}]""",
        """
        - &base
          data_flow_id: a
          source_format: cloudFiles
          source_details:
            source_path_dev: in/*.csv
            source_metadata: {include_autoloader_metadata_column: true}
          bronze_database_dev: b
          bronze_table: a
          bronze_reader_options: {sep: ';', header: false, encoding: latin1, quote: "'", nullValue: NA,
            multiLine: true, cloudFiles.inferColumnTypes: true, cloudFiles.schemaHints: "a INT"}
        - <<: *base
          data_flow_id: !!str b
          bronze_table: b
        """,
        "- {data_flow_id: !!binary Yg==}",
        "- {data_flow_id: !!int x}",
        "- {data_flow_id: !!str [a]}",
        "- {? [&a [*a]] : 1}",
        "- &a {<<: *a, data_flow_id: \"\\Uffffffff\"}",
        "[{\"data_flow_id\": NaN}]");
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsForSeed(String seed) throws IOException {
    fuzzerTestOneInput(seed.getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Plan plan = plan(input);
    for (Fault fault : plan.faults()) {
      assertThat(fault.file()).startsWith("/");
      assertThat(fault.message())
          .isNotBlank()
          .isNotEqualTo("null")
          .doesNotContain("java.lang", "java.util", "[B@", "`JsonReadFeature", "`StreamRead");
    }
    if (plan.faults().isEmpty()) {
      checkSafe(plan.stages());
      assertThat(plan.stages().toString()).doesNotContain("[B@", "[Ljava");
    }
  }

  /** Each table has a folder of its own in the warehouse, and is written before it is read. */
  private static void checkSafe(List<Stage> stages) {
    assertThat(stages).isNotEmpty();
    List<Path> tables = new ArrayList<>();
    List<Path> inputs = new ArrayList<>();
    for (Stage stage : stages) {
      inputs.add(Path.of(stage.input().path()).normalize());
      for (Target target : stage.targets()) {
        Path table = Path.of(target.path()).normalize();
        assertThat(table).startsWithRaw(WAREHOUSE).isNotEqualTo(WAREHOUSE);
        assertThat(tables).noneMatch(other -> other.startsWith(table) || table.startsWith(other));
        assertThat(inputs).noneMatch(other -> other.startsWith(table) || table.startsWith(other));
        tables.add(table);
      }
    }
  }

  private static Plan plan(byte[] input) throws IOException {
    String[] parts = new String(input, ISO_8859_1).split("\f", NAMES.size());
    Map<String, Path> files = new HashMap<>();
    try {
      for (int i = 0; i < parts.length; i++) {
        Path file = Files.createTempFile("fuzz", null);
        files.put(PROJECT + NAMES.get(i), Files.writeString(file, parts[i], ISO_8859_1));
      }
      Settings settings = new Settings("dev", WAREHOUSE.toString());
      return Onboarding.plan(List.of(PROJECT + NAMES.getFirst()), settings, only(files));
    } finally {
      for (Path file : files.values()) {
        Files.delete(file);
      }
    }
  }

  /** A storage in which nothing else exists, so that no path that a fuzzer makes up is opened. */
  private static Storage only(Map<String, Path> files) {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "isFolder" -> false;
                  case "find" ->
                      files.containsKey(arguments[0])
                          ? Storage.local().find(files.get(arguments[0]).toString())
                          : Optional.<InputFile>empty();
                  default -> throw new AssertionError("planning calls " + method);
                });
  }
}
