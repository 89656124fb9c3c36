package dev.sluice.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sparkpeer.SparkProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark with Delta reads what Sluice writes. It is slow to start, so one process does it all. */
class SparkAgreementTest extends TableTestBase {
  /** Between them: every type, every kind of partition value, column mapping and deleted rows. */
  private static final String COPIED =
      System.getProperty(
          "sluice.delta.copied",
          "parquet-all-types,data-reader-partition-values,dv-with-columnmapping");

  private static final String CSV =
      """
      id,Body Mass (g),at,place
      1,1.5,2024-03-01 10:00:00.123456Z,../a b%
      2,-2.5,1969-12-31 23:59:59.999999Z,ü:+
      3,,,
      """;

  private final List<String> statements = new ArrayList<>();
  private final List<String> expected = new ArrayList<>();

  private void expect(String statement, String... rows) {
    statements.add(statement);
    expected.addAll(List.of(rows));
  }

  @Test
  void sparkFindsTheSameRowsAndSkipsNoFileWrongly() throws IOException, InterruptedException {
    for (String name : COPIED.split(",", -1)) {
      expectFaithfulCopy(name);
    }
    Path own = ownTable();
    expect(
        "SELECT id, `Body Mass (g)`, unix_micros(at), place FROM %s ORDER BY id"
            .formatted(SparkProcess.table(own)),
        "1|1.5|1709287200123456|../a b%",
        "2|-2.5|-1|ü:+",
        "3|null|null|null");
    // Each of these lies on a bound of its file's statistics.
    expect(
        ("SELECT id FROM %s WHERE at >= '2024-03-01 10:00:00.123456' OR `Body Mass (g)` <= -2.5"
                + " OR at IS NULL ORDER BY id")
            .formatted(SparkProcess.table(own)),
        "1",
        "2",
        "3");
    expect("DELETE FROM %s WHERE id = 2".formatted(SparkProcess.table(own)), "1");

    Path scratch = Files.createDirectory(folder.resolve("spark"));
    Path log = scratch.resolve("log");
    ProcessBuilder spark = SparkProcess.of(statements, 1, scratch);
    spark.command().add(1, "-XX:TieredStopAtLevel=1");
    int exitCode = spark.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();

    assertThat(exitCode).as(Files.readString(log)).isZero();
    assertThat(Files.readAllLines(scratch.resolve(SparkProcess.RESULTS))).isEqualTo(expected);
    assertThat(rows(own)).extracting(row -> row.charAt(0)).containsExactlyInAnyOrder('1', '3');
    assertThat(table(own).recorded("test")).contains("kept");
  }

  /** Sluice reads a public table and writes it again. Spark must see no difference. */
  private void expectFaithfulCopy(String name) throws IOException {
    Path original = publicTables().resolve(name).normalize();
    DeltaTable read = table(original);
    copy(read.open(allocator), folder.resolve(name), PublicTablesTest.partitionColumns(read));
    String rows = "(SELECT sort_array(collect_list(to_json(struct(*), %s))) FROM %s)";
    String micros =
        "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS',"
            + " 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";
    expect(
        "SELECT '%s', %s = %s"
            .formatted(
                name,
                rows.formatted(micros, SparkProcess.table(original)),
                rows.formatted(micros, SparkProcess.table(folder.resolve(name)))),
        name + "|true");
  }

  /** Replaced, then appended to with a record, at which version Kernel writes a checkpoint. */
  private Path ownTable() throws IOException {
    Path path = folder.resolve("own");
    copy(csv("old\n1\n"), path);
    copy(csv(CSV), path, "place");
    DeltaTable replaced = table(path);
    var definition =
        new TableDefinition(
            replaced.schema(), null, List.of("place"), Map.of("delta.checkpointInterval", "2"));
    try (DeltaWriter writer = DeltaWriter.append(replaced, definition, allocator)) {
      writer.record("test", "kept");
      writer.publish();
    }
    assertThat(path.resolve("_delta_log/_last_checkpoint")).exists();
    return path;
  }
}
