package dev.sluice.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit of docs/limits.md, just below and just above, in a JVM with 512 MB of heap. */
@Tag("heavy")
class LimitsTest {
  private static final int MEGABYTE = 1 << 20;

  private static Path folder;

  /** The words of a command whose input has some size. */
  private interface Sized {
    List<Object> command(int size) throws IOException;
  }

  @Test
  void holdFromBothSides(@TempDir Path scratch) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-Dsluice.root=" + System.getProperty("sluice.root"));
    command.addAll(List.of("-Xmx512m", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(LimitsTest.class.getName(), scratch.toString()));
    Run run = Run.of(new ProcessBuilder(command).redirectErrorStream(true).start());
    assertThat(run.exitCode()).as(run.out()).isZero();
  }

  public static void main(String[] args) throws IOException {
    folder = Path.of(args[0]);
    steps();
    configuration();
    text();
    typedFiles();
  }

  private static void steps() throws IOException {
    check(2_000, "is not one", n -> where("age > 0." + "1".repeat(n - 2)));
    check(2_000, "2000 digits", n -> sql("age > 0." + "1".repeat(n - 2) + "D"));
    check(100, "100 deep", n -> sql(nested("abs(", "age", ")", n) + " > 1"));
    check(100, "100 deep", n -> sql(nested("/* ", "", " */", n) + " age > 1"));
    check(500, "500 operations deep", n -> sql("age" + " + 1".repeat(n - 2) + " > 1"));
    check(15, "250000 operations", n -> sql(nested("nullif(", "age", ", 1)", n) + " > 1"));
    check(64 * MEGABYTE, "64 MB", n -> sql("age < length(space(" + n + "))"));
    check(1_000, "1000 characters", n -> sql("date_format(joined, space(" + n + ")) > ''"));
    check(44_721, "too long", n -> sql("age > levenshtein(space(%d), space(%<d))".formatted(n)));
    // These have no limit but memory.
    run(where("id in [" + joined(1_000_000, "%d", ",") + "]")).succeeds();
    run(sql("id IN (" + joined(100_000, "%d", ",") + ")")).succeeds();
    run(sql(joined(20_000, "id + 1 = %d", " OR "))).succeeds();
  }

  private static void configuration() throws IOException {
    String steps = "# \u20ac\nfilter:\n" + "- id in [1,\n  2]\n".repeat(20_000);
    check(
        3_000_000,
        "3 MB",
        n -> filter(Run.CUSTOMERS, "--spec", write("spec.yaml", padded(steps, n - 2))));
    Path example = Run.EXAMPLES.resolve("pipeline");
    String flows = Files.readString(example.resolve("onboarding.yaml"));
    check(
        16 * MEGABYTE,
        "16 MB",
        n ->
            List.of(
                "run",
                write("flows.yaml", padded(flows, n)),
                "--env",
                "dev",
                "--base-dir",
                example,
                "--warehouse",
                folder.resolve("tables"),
                "--dry-run"));
  }

  private static void text() throws IOException {
    check(64 * MEGABYTE, "64 MB", n -> copy("long.csv", "a\n" + "x".repeat(n - 1) + "\nx\n"));
    check(
        64 * MEGABYTE,
        "64 MB",
        n -> copy("long.jsonl", "{\"a\":\"" + "x".repeat(n - 8) + "\"}\n{}"));
    check(
        100_000,
        "100000 cells",
        n -> copy("wide.csv", joined(n, "c%d", ",") + "\n" + joined(n, "%d", ",")));
    run(copy("ragged.csv", "a,b\n" + "1,2\n".repeat(200) + ",".repeat(60 * MEGABYTE) + "x\n"))
        .fails(1, "line 202", "100000 cells");
    Path gap = write("gap.csv", "a,b\n1,2\n" + ",\n".repeat(40_000_000) + "3,4\n,\n");
    assertThat(run(filter(gap, "--count")).lines()).containsExactly("40000002");
    check(
        10_000,
        "10000 different keys",
        n -> copy("wide.jsonl", "{" + joined(n, "\"c%d\":1", ",") + "}"));
    check(
        10_000_000,
        "10000000 values",
        n -> copy("many.jsonl", "{\"a\":[" + "0,".repeat(n - 2) + "0]}"));
    check(1_000, "depth", n -> copy("deep.jsonl", nested("{\"a\":", "1", "}", n)));
    check(1_000, "Number", n -> copy("number.jsonl", "{\"a\":" + "1".repeat(n) + "}"));
    check(50_000, "Name", n -> copy("key.jsonl", "{\"" + "a".repeat(n) + "\":1}"));
  }

  private static void typedFiles() throws IOException {
    check(64, "64 levels", n -> filter(nestedArrow(n), "-o", folder.resolve("out.parquet")));
    check(150, "150 levels", n -> filter(nestedParquet(n), "-o", folder.resolve("out.jsonl")));
    run(filter(nestedParquet(100_000))).fails(1, "150 levels");
  }

  private static void check(int limit, String refusal, Sized input) throws IOException {
    Run below = run(input.command(limit));
    assertThat(below.exitCode())
        .as("at %d, before '%s': %.500s", limit, refusal, below.err())
        .isZero();
    Run above = run(input.command(limit + 1));
    assertThat(above.err()).as("above %d", limit).startsWith("error: ").contains(refusal);
    assertThat(above.exitCode()).isIn(Failures.BAD_DATA, Failures.BAD_USAGE);
  }

  private static Run run(List<Object> words) {
    return Run.sluice(words.toArray());
  }

  private static List<Object> filter(Path input, Object... options) {
    List<Object> words = new ArrayList<>(List.of("filter", input, "--threads", 2));
    words.addAll(List.of(options));
    return words;
  }

  private static List<Object> where(String condition) {
    return filter(Run.CUSTOMERS, "-w", condition);
  }

  private static List<Object> sql(String condition) {
    return filter(Run.CUSTOMERS, "--sql", condition);
  }

  private static List<Object> copy(String name, String text) throws IOException {
    return filter(write(name, text), "-o", folder.resolve("out.arrow"));
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static String nested(String open, String core, String close, int depth) {
    return open.repeat(depth) + core + close.repeat(depth);
  }

  private static String joined(int count, String format, String separator) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(joining(separator));
  }

  private static String padded(String yaml, int length) {
    int missing = length - yaml.length();
    return yaml + ("#".repeat(99) + "\n").repeat(missing / 100) + "#".repeat(missing % 100);
  }

  private static Path nestedArrow(int depth) throws IOException {
    Field field = Field.nullable("x", ArrowType.Bool.INSTANCE);
    for (int level = 0; level < depth; level++) {
      field = new Field("x", FieldType.nullable(ArrowType.List.INSTANCE), List.of(field));
    }
    Path file = folder.resolve("deep" + depth + ".arrows");
    try (var channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      MessageSerializer.serialize(new WriteChannel(channel), new Schema(List.of(field)));
    }
    return file;
  }

  /** A file of no rows, in Thrift's compact form: a root, groups of one field, and an integer. */
  private static Path nestedParquet(int depth) throws IOException {
    var footer = new ByteArrayOutputStream();
    footer.writeBytes(HexFormat.of().parseHex("150219fc"));
    for (int elements = depth + 1; elements > 0; elements >>= 7) {
      footer.write(elements > 0x7F ? elements | 0x80 : elements);
    }
    String schema = "480172150200" + "3502180167150200".repeat(depth - 1) + "1502250218017800";
    footer.writeBytes(HexFormat.of().parseHex(schema + "1600190c00"));
    byte[] magic = {'P', 'A', 'R', '1'};
    ByteBuffer file = ByteBuffer.allocate(footer.size() + 12).order(ByteOrder.LITTLE_ENDIAN);
    file.put(magic).put(footer.toByteArray()).putInt(footer.size()).put(magic);
    return Files.write(folder.resolve("deep" + depth + ".parquet"), file.array());
  }
}
