package dev.sluice.cli;

import static dev.sluice.cli.Launched.withHeap;
import static dev.sluice.cli.Run.sluice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that are very wide, long or finely cut. Most run on a heap far smaller than they are. */
@Tag("heavy")
class ScaleTest {
  private final BufferAllocator allocator = new RootAllocator();
  @TempDir Path folder;

  @AfterEach
  void allocatorIsEmpty() {
    allocator.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet", "arrow", "delta"})
  void tenThousandColumnsComeBack(String format) throws IOException {
    List<String> lines = List.of(cells(i -> "c" + i), cells(i -> "" + i), cells(i -> "" + (i + 1)));
    Path wide = Files.write(folder.resolve("wide.csv"), lines);
    Path copy = folder.resolve("copy." + format);

    sluice("filter", wide, "--to", format, "-o", copy).succeeds();

    assertThat(sluice("filter", copy, "-w", "c9999 > 9999", "--sql", "c0 = 1").lines())
        .containsExactly(lines.get(0), lines.get(2));
  }

  @Test
  void aThousandStepsOfEveryKind() throws IOException {
    Path rows =
        Files.writeString(
            folder.resolve("rows.csv"), "id\n" + cells(i -> "" + i).replace(',', '\n'));
    Path rejected = folder.resolve("rejected.csv");
    List<Object> words =
        new ArrayList<>(List.of("filter", rows, "--count", "--rejected", rejected));
    for (int i = 0; i < 1000; i += 4) {
      Path keys = Files.writeString(folder.resolve(i + ".csv"), "id\n" + (i + 3) + "\n");
      words.addAll(List.of("-w", "id != " + i, "--sql", "id - 1 <> " + i));
      words.addAll(List.of("--column", "id", "--op", "ne", "--value", i + 2));
      words.addAll(List.of("--keys", keys, "--key", "id", "--exclude"));
    }

    assertThat(sluice(words.toArray()).lines()).containsExactly("9000");
    assertThat(Files.readAllLines(rejected)).hasSize(1001).contains("996,id != 996");
  }

  @ParameterizedTest
  @ValueSource(strings = {"arrows", "parquet"})
  void aMillionTinyBatches(String format) throws Exception {
    Path tiny;
    try (var x = new TinyIntVector("x", allocator)) {
      x.setSafe(0, 1);
      x.setSafe(1, 2);
      x.setValueCount(2);
      tiny = stream(x, 1_000_000);
    }
    Path kept = folder.resolve("kept." + format);

    withHeap(160, "filter", tiny, "-w", "x > 1", "-o", kept).succeeds();

    assertThat(sluice("filter", kept, "-w", "x = 2", "--count").lines()).containsExactly("1000000");
  }

  @Test
  void moreThanTwoToThe31Rows() throws Exception {
    int length = 1 << 26;
    Path flags;
    try (var x = new BitVector("x", allocator)) {
      x.allocateNew(length);
      x.setRangeToOne(0, length);
      x.set(length - 1, 0);
      x.setValueCount(length);
      flags = stream(x, 33);
    }

    Run run = withHeap(160, "filter", flags, "-w", "x = true", "--count");

    assertThat(run.lines()).containsExactly("2214592479");
    assertThat(run.err()).contains("of 2,214,592,512 rows");
  }

  @Test
  void aBufferOfOverTwoGibibytes() throws Exception {
    int length = 220_000;
    Path big;
    try (var x = new LargeVarCharVector("x", allocator)) {
      x.allocateNew(10_000L * length, length);
      for (int row = 0; row < length; row++) {
        x.set(row, (1_000_000 + row + "-".repeat(9993)).getBytes(UTF_8));
      }
      x.setValueCount(length);
      big = stream(x, 1);
    }
    Path copy = folder.resolve("copy.parquet");

    withHeap(512, "filter", big, "-w", "x >= '1000001'", "-o", copy).succeeds();

    assertThat(withHeap(512, "filter", copy, "--sql", "x LIKE '1219999%'").lines())
        .containsExactly("x", "1219999" + "-".repeat(9993));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void oneSmallBatchThatIsOverTwoGibibytesOfText(String format) throws Exception {
    int length = 900_000;
    var encoding = new DictionaryEncoding(1, false, new ArrowType.Int(8, true));
    Path encoded;
    try (var values = new VarCharVector("x", allocator);
        var x =
            new TinyIntVector(
                "x", new FieldType(true, encoding.getIndexType(), encoding), allocator)) {
      values.setSafe(0, "a".repeat(2400).getBytes(UTF_8));
      values.setValueCount(1);
      IntStream.range(0, length).forEach(row -> x.setSafe(row, 0));
      x.setValueCount(length);
      encoded = stream(x, 1, new Dictionary(values, encoding));
    }
    Path text = folder.resolve("text." + format);

    withHeap(512, "filter", encoded, "-o", text).succeeds();

    assertThat(text).hasSize(format.equals("csv") ? 2 + 2401L * length : 3 + 2410L * length);
  }

  @Test
  void tenThousandInterleavedPartitionsGetAFileEach() throws Exception {
    String header = "p,a,b,c,d,e,f,g,h,i,j";
    Stream<String> rows =
        IntStream.range(0, 200_000)
            .mapToObj(row -> row % 10_000 + ("," + row + ",x" + row).repeat(5));
    Path input =
        Files.write(folder.resolve("in.csv"), Stream.concat(Stream.of(header), rows).toList());
    Path table = folder.resolve("table");

    withHeap(512, "filter", input, "--to", "delta", "-o", table, "--partition-by", "p").succeeds();

    try (Stream<Path> files = Files.walk(table)) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet")).count())
          .isEqualTo(10_000);
    }
    assertThat(sluice("filter", table, "--sql", "a % 10000 = p", "--count").lines())
        .containsExactly("200000");
  }

  private static String cells(IntFunction<String> cell) {
    return IntStream.range(0, 10_000).mapToObj(cell).collect(joining(","));
  }

  /** Writes an Arrow stream that repeats one batch. */
  private Path stream(FieldVector x, int batches, Dictionary... dictionaries) throws IOException {
    Path file = folder.resolve("input.arrows");
    try (var out = new BufferedOutputStream(Files.newOutputStream(file));
        var writer =
            new ArrowStreamWriter(
                VectorSchemaRoot.of(x), new MapDictionaryProvider(dictionaries), out)) {
      for (int i = 0; i < batches; i++) {
        writer.writeBatch();
      }
    }
    return file;
  }
}
