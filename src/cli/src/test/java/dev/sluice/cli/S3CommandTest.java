package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.sluice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.s3server.Relay;
import dev.sluice.s3server.S3Server;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands on {@code s3://} paths, held against what they give on local ones. */
@Timeout(300)
class S3CommandTest {
  private static final S3Server SERVER = S3Server.shared();
  private static final Relay RELAY = SERVER.relay();
  private static final Storage STORAGE = Storage.anywhere();
  private static final Path PIPELINE = EXAMPLES.resolve("pipeline");
  private static final String BRONZE = "/shop_bronze/orders";
  private static final List<String> TABLES =
      List.of(
          BRONZE,
          BRONZE + "_quarantine",
          "/shop_silver/shipped_orders",
          "/shop_silver/large_orders");

  /** With characters that a URI or a glob would take for its own. */
  private final String folder = SERVER.newFolder() + "/a b+c%41#é";

  @TempDir Path local;

  @BeforeEach
  void mendTheConnection() {
    RELAY.reset();
  }

  private String put(String name, byte[] bytes) throws IOException {
    try (OutputFile file = STORAGE.createNew(folder + "/" + name)) {
      file.channel().write(ByteBuffer.wrap(bytes));
      file.publish();
    }
    return folder + "/" + name;
  }

  private String copy(Path file) throws IOException {
    return put(EXAMPLES.relativize(file).toString(), Files.readAllBytes(file));
  }

  private String copyPipeline() throws IOException {
    try (Stream<Path> files = Files.walk(PIPELINE)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        copy(file);
      }
    }
    return folder + "/pipeline/onboarding.yaml";
  }

  private static List<String> names(String folder) throws IOException {
    return STORAGE.list(folder, Integer.MAX_VALUE).stream().map(InputFile::name).toList();
  }

  private static Run run(Object onboarding, Object warehouse) {
    return sluice("run", onboarding, "--env", "dev", "--warehouse", warehouse);
  }

  private void assertSameTablesAsLocally(String warehouse) {
    run(PIPELINE.resolve("onboarding.yaml"), local).succeeds();
    for (String table : TABLES) {
      assertThat(sluice("filter", warehouse + table).lines())
          .containsExactlyInAnyOrderElementsOf(sluice("filter", local + table).lines());
    }
  }

  @Test
  void inputsSpecsKeyFilesAndOutputsMayBeObjects() throws IOException {
    String customers = copy(CUSTOMERS);
    String spec = copy(EXAMPLES.resolve("upsell.yaml"));
    copy(EXAMPLES.resolve("subscribers.csv"));
    String kept = folder + "/kept.csv.gz";
    String counts = folder + "/counts.json";

    sluice("filter", customers, "--spec", spec, "-o", kept, "--waterfall", counts).succeeds();

    assertThat(sluice("filter", kept).lines())
        .hasSizeGreaterThan(2)
        .isEqualTo(sluice("filter", CUSTOMERS, "--spec", EXAMPLES.resolve("upsell.yaml")).lines());
    assertThat(sluice("filter", counts, "--select", "initial_count").lines()).endsWith("100");
    assertThat(sluice("schema", customers).lines()).isEqualTo(sluice("schema", CUSTOMERS).lines());
  }

  @Test
  void aPrefixOrAGlobIsOneTable() throws IOException {
    put("in/year=2024/a.csv", "n\n1\n".getBytes(UTF_8));
    put("in/year=2025/b.csv", "n\n2\n".getBytes(UTF_8));
    put("in/_SUCCESS", new byte[0]);
    put("in2/c.csv", "n\n3\n".getBytes(UTF_8));

    for (String input : List.of("/in", "/in/", "/in/*/*.csv", "/**/[ab].csv")) {
      assertThat(sluice("filter", folder + input).lines())
          .containsExactly("n,year", "1,2024", "2,2025");
    }
  }

  @Test
  void aFailureIsOneLineAndWritesNothing() throws IOException {
    String customers = copy(CUSTOMERS);
    String kept = folder + "/kept.csv";

    sluice("filter", folder + "/none.csv").fails(1, folder + "/none.csv: no such file");
    sluice("filter", "s3://absent/a.csv").fails(1, "s3://absent/: there is no such bucket");
    sluice("filter", "gs://bucket/a.csv?key=hush").fails(1, "gs://…: Sluice takes local paths");
    sluice("filter", folder, "-o", customers.replace("s3:", "s3a:")).fails(2, "also an input");
    sluice("filter", customers, "--sql", "1 / (id - 50) > 0", "-o", kept).fails(1, customers);
    RELAY.dropRequests("PUT .*rejected", Integer.MAX_VALUE);
    sluice("filter", customers, "-w", "id > 5", "-o", kept, "--rejected", folder + "/rejected.csv")
        .fails(1, "rejected.csv: the connection to S3 failed");

    assertThat(names(folder)).containsExactly(customers);
  }

  @Test
  void aDeltaTableIsWrittenReplacedAndRead() {
    String table = folder + "/adults";
    sluice("filter", CUSTOMERS, "--to=delta", "-o", table, "--partition-by=region").succeeds();
    sluice("filter", CUSTOMERS, "-w", "age > 18", "-o", table + "/").succeeds();

    assertThat(sluice("filter", table + "/", "--select", "id").lines())
        .isEqualTo(sluice("filter", CUSTOMERS, "-w", "age > 18", "--select", "id").lines());
    sluice("filter", table, "-o", table + "/").fails(2, "also an input");
    sluice("filter", folder).fails(2, "is a Delta table");
  }

  @Test
  void aPipelineRunsFromAndToObjectsThoughEveryCommitLosesItsReply() throws IOException {
    String onboarding = copyPipeline();
    String warehouse = folder + "/warehouse";
    for (String table : TABLES) {
      RELAY.dropReplies("PUT .*" + table + "/_delta_log/", 1, 0);
    }

    run(onboarding, warehouse).succeeds();

    assertSameTablesAsLocally(warehouse);
    assertThat(names(warehouse)).filteredOn(name -> name.endsWith(".json")).hasSameSizeAs(TABLES);
    assertThat(run(onboarding, warehouse).err().lines()).allMatch(l -> l.endsWith("up to date"));
  }

  @Test
  void filesThatWereTakenInCostNoRequestWhetherOrNotTheyAreGone() throws IOException {
    String onboarding = copyPipeline();
    run(onboarding, local).succeeds();
    STORAGE.delete(folder + "/pipeline/landing/orders/2025-03-01.csv");
    RELAY.reset();

    assertThat(run(onboarding, local).succeeds().err()).contains("up to date");

    assertThat(RELAY.requests()).isNotEmpty().noneMatch(request -> request.contains("2025-03"));
  }

  @Test
  void theLoserOfARacePlansAgainAndLeavesNoFiles() throws IOException {
    String onboarding = copyPipeline();
    String warehouse = folder + "/warehouse";
    RELAY.before("PUT .*/_delta_log/", 1, () -> run(onboarding, warehouse).succeeds());

    assertThat(run(onboarding, warehouse).succeeds().err()).contains("up to date");

    assertSameTablesAsLocally(warehouse);
    assertThat(names(warehouse + BRONZE)).hasSize(2);
  }

  @Test
  void aSourceThatChangesWhileItIsReadCommitsNothing() throws IOException {
    String onboarding = copyPipeline();
    String source = folder + "/pipeline/landing/orders/2025-03-02.csv";
    RELAY.before(
        "HEAD .*2025-03-02", 1, () -> sluice("filter", CUSTOMERS, "-o", source).succeeds());

    Run run = run(onboarding, folder + "/warehouse");

    assertThat(run.exitCode()).isOne();
    assertThat(run.err()).contains(source + " changed while it was being read");
    assertThat(names(folder + "/warehouse")).isEmpty();
  }

  @Test
  @Tag("heavy")
  void aPipelineTakesInEachOfManyFilesOnceAndPassesACheckpoint() throws IOException {
    int files = 1050;
    for (int id = 0; id < files; id++) {
      put("in/" + id + ".csv", ("id\n" + id + "\n").getBytes(UTF_8));
    }
    String flows =
        """
        - data_flow_id: ids
          source_format: cloudFiles
          source_details: {source_path_dev: "%s/in"}
          bronze_database_dev: raw
          bronze_table: ids
          bronze_table_properties: {delta.checkpointInterval: 1}
        """
            .formatted(folder);
    Path onboarding = Files.writeString(local.resolve("flows.yaml"), flows);

    assertThat(run(onboarding, folder + "/w").succeeds().err()).contains("from 1,050 files");
    put("in/last.csv", "id\nlast\n".getBytes(UTF_8));
    assertThat(run(onboarding, folder + "/w").succeeds().err()).contains("from 1 file");

    assertThat(names(folder + "/w")).anyMatch(name -> name.endsWith(".checkpoint.parquet"));
    assertThat(sluice("filter", folder + "/w/raw/ids", "--select", "id").lines())
        .hasSize(1 + files + 1)
        .doesNotHaveDuplicates();
  }

  @Test
  @Tag("heavy")
  void aSignalAbortsTheUpload() throws Exception {
    var sending = new CountDownLatch(1);
    RELAY.before("partNumber=1", 1, sending::countDown);
    Path rows =
        Files.writeString(local.resolve("rows.csv"), "word\n" + "something\n".repeat(2_000_000));
    Path stream = local.resolve("rows.arrows");
    sluice("filter", rows, "-o", stream).succeeds();
    ProcessBuilder builder =
        Launched.sluice("filter", "-", "--from=arrows", "-o", folder + "/a.csv");
    builder.environment().putAll(SERVER.environment());
    Process process = builder.start();
    // Without its end marker, the stream leaves the command waiting for more.
    byte[] bytes = Files.readAllBytes(stream);
    process.getOutputStream().write(bytes, 0, bytes.length - 8);
    process.getOutputStream().flush();
    sending.await();

    process.toHandle().destroy();

    assertThat(Run.of(process).exitCode()).isEqualTo(128 + 15);
    assertThat(RELAY.requests())
        .anyMatch(request -> request.matches("DELETE /sluice/.*uploadId.*"));
    assertThat(names(folder)).isEmpty();
  }

  @Test
  void localPathsLoadNothingOfS3() throws Exception {
    Path classes = local.resolve("classes.log");
    ProcessBuilder builder = Launched.sluice("filter", CUSTOMERS, "-o", local.resolve("a.csv"));
    builder.command().add(builder.command().indexOf("-cp"), "-Xlog:class+load:file=" + classes);

    Run.of(builder.start()).succeeds();

    assertThat(classes).content().contains("AnyStorage").doesNotContain("awssdk", "dev.sluice.s3");
  }
}
