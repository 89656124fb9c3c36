package dev.sluice.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.formats.Format;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.storage.Mapping;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends ServerTestBase {
  private static final int ROWS = 60_000;
  private static final String HEADER = "id,token\n";
  private static final List<String> LINES =
      IntStream.range(0, ROWS)
          .mapToObj(id -> id + "," + UUID.nameUUIDFromBytes(("" + id).getBytes(UTF_8)) + "\n")
          .toList();

  private final BufferAllocator allocator = new RootAllocator();

  @AfterEach
  void theAllocatorIsEmpty() {
    allocator.close();
  }

  private String write(String name) throws IOException {
    var csv = new ByteArrayInputStream((HEADER + String.join("", LINES)).getBytes(UTF_8));
    try (Source source = new Inputs(allocator).standardInput(csv).open("-")) {
      new FilterJob(source, Filter.where("id >= 0"), allocator).to(Output.file(path(name))).run();
    }
    RELAY.reset();
    return path(name);
  }

  private String read(String input, String condition, String... columns) throws IOException {
    var csv = new ByteArrayOutputStream();
    try (Source source = new Inputs(allocator).storage(storage).open(input)) {
      new FilterJob(source, Filter.where(condition), allocator)
          .select(List.of(columns))
          .to(Output.stream(csv, Format.CSV))
          .run();
    }
    return csv.toString(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "jsonl", "parquet", "arrow", "arrows"})
  void everyFormatComesBackOverAConnectionThatDrops(String extension) throws IOException {
    String path = write("a." + extension);
    RELAY.dropReplies("GET [^?]*$", 2, 5000);
    assertThat(read(path, "id >= 7")).isEqualTo(HEADER + String.join("", LINES.subList(7, ROWS)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv.gz", "parquet", "arrow"})
  void aFailureOfTheServerIsNotCalledDamage(String extension) throws IOException {
    String path = write("a." + extension);
    RELAY.before("GET [^?]*$", 1, () -> {});
    RELAY.answer("GET [^?]*$", Integer.MAX_VALUE, 403, error("InvalidObjectState", "Archived"));
    assertThatThrownBy(() -> read(path, "id >= 7"))
        .hasMessageEndingWith(path + ": the server answered InvalidObjectState: Archived")
        .hasMessageNotContaining("damaged");
  }

  @Test
  void parquetFetchesOnlyTheColumnsThatAreUsed() throws IOException {
    String path = write("a.parquet");
    assertThat(read(path, "id < 2", "id")).isEqualTo("id\n0\n1\n");
    assertThat(RELAY.replyBytes()).isLessThan(get("a.parquet").length / 3);
  }

  @Test
  void aLongSliceDoesNotLieOnTheHeap() throws IOException {
    byte[] bytes = noise(33 * MB);
    MemorySegment slice =
        Mapping.of(storage.find(put("a", bytes)).orElseThrow()).slice(5, bytes.length - 5);
    assertThat(slice.isMapped()).isTrue();
    assertThat(slice.mismatch(MemorySegment.ofArray(bytes).asSlice(5))).isEqualTo(-1);
  }

  @Test
  @Tag("heavy")
  void aFolderOfManyPagesLosesNoFileAndFetchesEachOnce() throws IOException {
    int files = 1050;
    IntStream.range(0, files)
        .parallel()
        .forEach(id -> put("in/" + (10_000 + id) + ".csv", HEADER + LINES.get(id)));
    RELAY.reset();
    RELAY.dropReplies("continuation-token", 1, 3000);
    assertThat(read(path("in"), "id >= 0"))
        .isEqualTo(LINES.stream().limit(files).collect(Collectors.joining("", HEADER, "")));
    assertThat(requests("continuation-token")).isEqualTo(2);
    assertThat(RELAY.requests().stream().filter(line -> line.contains("/in/"))).hasSize(files);

    RELAY.reset();
    assertThat(read(path("in/1104[89].csv"), "id >= 0", "id")).isEqualTo("id\n1048\n1049\n");
    assertThat(requests("continuation-token")).as("a glob lists only its own start").isZero();
  }
}
