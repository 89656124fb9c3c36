package dev.sluice.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sluice.DataException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaWriterTest extends TableTestBase {
  private Path path() {
    return folder.resolve("a table: 100% #1");
  }

  /** A finished writer that adds some CSV rows to the table as it is now. */
  private DeltaWriter appending(String csv, Map<String, String> properties) throws IOException {
    try (Source source = csv(csv);
        Scan scan = source.scan(true);
        Chunk chunk = scan.next()) {
      var definition = new TableDefinition(source.schema(), null, List.of(), properties);
      DeltaWriter writer =
          Files.exists(path().resolve("_delta_log"))
              ? DeltaWriter.append(table(path()), definition, allocator)
              : DeltaWriter.create(STORAGE, path().toString(), definition, allocator);
      Batch rows =
          chunk.readAll(IntStream.range(0, source.schema().getFields().size()).boxed().toList());
      try (Sink.Encoded encoded = writer.encode(rows)) {
        encoded.write();
      }
      writer.finish();
      return writer;
    }
  }

  private void append(String csv) throws IOException {
    try (DeltaWriter writer = appending(csv, Map.of())) {
      writer.publish();
    }
  }

  private List<Path> filesIn(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void partitionValuesComeBackAndStayInTheTablesFolder() throws IOException {
    List<String> values =
        List.of(
            "../../up", "/root", "a b+c%20", "ü=😀", "x".repeat(400), "__HIVE_DEFAULT_PARTITION__");
    String csv =
        values.stream().map(v -> "1," + v).collect(Collectors.joining("\n", "n,../p\n", "\n2,\n"));

    copy(csv(csv), path(), "../p");

    assertThat(rows(path()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(values.stream().map(v -> "1|" + v), Stream.of("2|null")).toList());
    assertThat(filesIn(folder)).filteredOn(file -> !file.startsWith(path())).hasSize(1);
  }

  @Test
  void aValueThatDeltaWouldChangeIsAnErrorAndLeavesNothing() {
    assertThatExceptionOfType(DataException.class)
        .isThrownBy(() -> copy(csv("n,p\n1,a\n2,\"\"\n"), path(), "p"))
        .withMessageContaining("empty string");
    assertThatExceptionOfType(DataException.class)
        .isThrownBy(() -> copy(csv("t\n2024-01-01 00:00:00.123456789\n"), path()))
        .withMessageContaining("nanoseconds");
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> copy(csv("t\n12:30:00\n"), path()))
        .withMessageContaining("no type");
    assertThat(path()).doesNotExist();
  }

  @Test
  void appendedRowsMayBringColumnsWithAnyName() throws IOException {
    append("id,name\n1,a\n");
    append("name,id,Body Mass (g)\nb,2,40\n");
    append("id\n3\n");

    assertThat(rows(path())).containsExactly("1|a|null", "2|b|40", "3|null|null");
    assertThat(table(path()).properties()).containsEntry("delta.columnMapping.mode", "name");
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> append("id\nx\n"))
        .withMessage("column 'id' is BIGINT in the table, not STRING");
  }

  @Test
  void ofTwoWritersOneCommitsAndTheOtherLeavesNothing() throws IOException {
    for (int version = 0; version < 2; version++) {
      try (DeltaWriter winner = appending("id\n1\n", Map.of());
          DeltaWriter loser = appending("id\n2\n", Map.of())) {
        winner.publish();
        assertThatExceptionOfType(CommitConflictException.class).isThrownBy(loser::publish);
      }
    }

    assertThat(rows(path())).containsExactly("1", "1");
    assertThat(filesIn(path())).hasSize(4);
  }

  @Test
  void rowsAndRecordsSurviveInACheckpoint() throws IOException {
    for (int version = 0; version < 4; version++) {
      try (DeltaWriter writer =
          appending("id\n" + version + "\n", Map.of("delta.checkpointInterval", "2"))) {
        writer.record("test." + version, "text " + version);
        writer.publish();
      }
    }
    Files.delete(path().resolve("_delta_log/00000000000000000000.json"));
    Files.delete(path().resolve("_delta_log/00000000000000000001.json"));

    assertThat(rows(path())).containsExactly("0", "1", "2", "3");
    assertThat(table(path()).recorded("test.0")).contains("text 0");
    assertThat(table(path()).recorded("test.3")).contains("text 3");
  }

  @Test
  void anOutputReplacesOnlyWhatAnOutputMade() throws IOException {
    Path own = folder.resolve("own");
    copy(csv("a,b\n1,2\n"), own, "b");
    copy(csv("c\nx\n"), own);
    append("id\n1\n");

    assertThat(rows(own)).containsExactly("x");
    assertThat(table(own).version()).isEqualTo(1);
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> copy(csv("c\nx\n"), path()))
        .withMessageContaining("did not make");
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> copy(csv("c\nx\n"), folder))
        .withMessageContaining("holds other files");
  }

  @Test
  void aDamagedOrNewerTableIsAnErrorThatSaysWhy() throws IOException {
    append("id\n1\n");
    Path next = path().resolve("_delta_log/00000000000000000001.json");

    Files.writeString(
        next,
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,\
        "readerFeatures":["timeMachine"],"writerFeatures":["timeMachine"]}}
        """);
    assertThatIOException().isThrownBy(() -> rows(path())).withMessageContaining("timeMachine");
    Files.writeString(next, "{\"add\":");
    assertThatIOException().isThrownBy(() -> rows(path())).withMessageContaining(path().toString());
    Files.writeString(
        next,
        """
        {"add":{"path":"other.parquet","partitionValues":{},"size":1,"modificationTime":1,"dataChange":true,\
        "deletionVector":{"storageType":"i","pathOrInlineDv":"wi5b=","sizeInBytes":2000000000,"cardinality":1}}}
        """);
    assertThatIOException().isThrownBy(() -> rows(path())).withMessageContaining("shorter than");
    Files.delete(next);
    Files.delete(path().resolve(table(path()).files().getFirst().path()));
    assertThatIOException().isThrownBy(() -> rows(path())).withMessageContaining("it is gone");
  }

  @Test
  void theDiskHasEachFileAndItsNameBeforeTheNextStep() throws IOException {
    Path events = folder.resolve("events.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      copy(csv("n,p\n1,a\n"), folder.resolve("t"), "p");
      recording.dump(events);
    }
    assertThat(
            RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> folder.relativize(Path.of(event.getString("path"))).toString())
                .map(path -> path.replaceFirst("\\.sluice-.*", "FILE")))
        .containsExactly("", "t", "t/p=a/FILE", "t/p=a", "t", "t/_delta_log/FILE", "t/_delta_log");
  }

  @Test
  void theFilesOfAFirstWriteThatWasKilledAreNoTable() throws IOException {
    try (DeltaWriter _ = appending("id\n1\n", Map.of())) {
      assertThatExceptionOfType(DataException.class)
          .isThrownBy(() -> new Inputs(allocator).open(path().toString()))
          .withMessageContaining("did not finish");
      assertThatExceptionOfType(DataException.class)
          .isThrownBy(() -> new Inputs(allocator).open(folder + "/*/*.parquet"));

      copy(csv("id\n2\n"), path());
      assertThat(rows(path())).containsExactly("2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/p=a", "/p=a/", "/p=a/*.parquet", "/*/*.parquet"})
  void aPartOfATablesFolderIsNotReadAsPlainFiles(String part) throws IOException {
    copy(csv("n,p\n1,a\n"), path(), "p");
    Path file = path().resolve(table(path()).files().getFirst().path());
    Files.move(file, file.resolveSibling("of-another-writer.parquet"));
    assertThatExceptionOfType(InvalidOptionException.class)
        .isThrownBy(() -> new Inputs(allocator).open(path() + part))
        .withMessageContaining(path() + "/ is a Delta table");
  }

  /** More than one batch, each with a few rows of every partition. */
  @Test
  void interleavedPartitionsGetOneFileEachWithTheirRowsInOrder() throws IOException {
    int partitions = 500;
    List<String> lines = new ArrayList<>();
    Map<String, List<String>> expected = new TreeMap<>();
    Random random = new Random(5);
    for (int row = 0; row < 60_000; row++) {
      String partition = "p" + random.nextInt(partitions);
      String list = row % 3 == 0 ? "null" : "[" + row + ",null]";
      String struct =
          row % 5 == 0 ? "null" : "{\"on\":" + (row % 2 == 0) + ",\"s\":\"x" + row + "\"}";
      lines.add(
          "{\"p\":\"%s\",\"n\":%s,\"l\":%s,\"t\":%s}".formatted(partition, row, list, struct));
      expected
          .computeIfAbsent(partition, _ -> new ArrayList<>())
          .add(String.join("|", partition, "" + row, list, struct));
    }
    Path input = Files.write(folder.resolve("in.jsonl"), lines);
    copy(new Inputs(allocator).open(input.toString()), path(), "p");

    assertThat(table(path()).files()).hasSize(partitions);
    assertThat(rows(path()).stream().collect(Collectors.groupingBy(row -> row.split("\\|", 2)[0])))
        .isEqualTo(expected);
  }

  @Test
  void aCheckpointDeletesTheCommitsThatHaveExpired() throws IOException {
    Path log = path().resolve("_delta_log");
    for (int version = 0; version < 7; version++) {
      try (DeltaWriter writer =
          appending("id\n" + version + "\n", Map.of("delta.checkpointInterval", "2"))) {
        writer.record("test." + version, "text");
        writer.publish();
      }
      for (Path file : version <= 2 ? filesIn(log) : List.<Path>of()) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(31))));
      }
    }

    DeltaTable table = table(path());
    assertThat(
            LongStream.rangeClosed(0, 6)
                .filter(
                    v -> Files.exists(log.resolve(String.format(Locale.ROOT, "%020d.json", v)))))
        .containsExactly(2L, 3L, 4L, 5L, 6L);
    assertThat(table.at(1)).isEmpty();
    assertThat(table.at(2).orElseThrow().files()).hasSize(3);
    assertThat(table.recorded("test.0")).contains("text");
    assertThat(rows(path())).hasSize(7);
  }

  @Test
  void aPartitionsTimestampWithNoZoneIsInTheGivenOne() throws IOException {
    copy(csv("n,at\n1,2024-07-01 12:00:00Z\n2,2024-07-02 12:00:00Z\n"), path(), "at");
    Path commit = path().resolve("_delta_log/00000000000000000000.json");
    Files.writeString(
        commit,
        Files.readString(commit).replace("2024-07-01T12:00:00.000000Z", "2024-07-01 12:00:00"));

    assertThat(rows(table(path()).open(ZoneId.of("America/New_York"), allocator)))
        .containsExactlyInAnyOrder("1|2024-07-01 16:00:00Z", "2|2024-07-02 12:00:00Z");
  }

  @Test
  void aTableWithAVoidColumnTakesMoreRows() throws IOException {
    append("id,old\n1,a\n");
    Path commit = path().resolve("_delta_log/00000000000000000000.json");
    Files.writeString(
        commit, Files.readString(commit).replaceFirst("old(\\\\\",.*?)string", "none$1void"));

    append("id\n2\n");
    append("id,name\n3,c\n");

    assertThat(table(path()).schemaText()).contains("void");
    assertThat(rows(path())).containsExactly("1|null|null", "2|null|null", "3|null|c");
  }

  @Test
  void aConstraintHoldsForMembersMissingColumnsAndReplacements() throws IOException {
    Path input =
        Files.writeString(folder.resolve("in.jsonl"), "{\"id\":1,\"s\":{\"a\":1,\"b\":2}}");
    copy(new Inputs(allocator).open(input.toString()), path());
    Path commit = path().resolve("_delta_log/00000000000000000000.json");
    Files.writeString(
        commit, Files.readString(commit).replaceFirst("(\"a\\\\\".*?)true", "$1false"));

    assertThatExceptionOfType(DataException.class)
        .isThrownBy(() -> append("id\n2\n"))
        .withMessageContaining("NULL in column 's.a'");
    for (String struct : List.of("null", "{\"b\":2}")) {
      Files.writeString(input, "{\"s\":{\"a\":1,\"b\":2}}\n{\"s\":" + struct + "}");
      assertThatExceptionOfType(DataException.class)
          .isThrownBy(() -> copy(new Inputs(allocator).open(input.toString()), path()))
          .withMessageContaining("NULL in column 's.a'");
    }
    Files.writeString(input, "{\"s\":{\"a\":3,\"b\":null}}");
    copy(new Inputs(allocator).open(input.toString()), path());
    assertThat(table(path()).layout().notNull()).containsExactly(List.of("s", "a"));
  }
}
