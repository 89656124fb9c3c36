package dev.sluice.formats.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.formats.Format;
import dev.sluice.formats.FormatTest;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Output;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.job.FilterJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends FormatTest {
  /** Enough lines for several blocks. */
  private static final int MANY = 90_000;

  private static final ObjectMapper JACKSON = new ObjectMapper();

  private Path file(String text) throws IOException {
    return save(text.getBytes(UTF_8), "json");
  }

  private Source inferred(Path file, ReadOptions options) throws IOException {
    Source source = new JsonSource(input(file), options, allocator);
    source.infer(new Workforce(2));
    return source;
  }

  private String filter(Path file, Format to, String... steps) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Source source = new Inputs(allocator).open(file.toString())) {
      new FilterJob(source, Filter.where(steps), allocator)
          .to(Output.stream(out, to))
          .threads(2)
          .run();
    }
    return out.toString(UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      1 -2 null; Int(64, true); 1 -2 null
      9007199254740993 -9223372036854775808; Int(64, true); 9007199254740993 -9223372036854775808
      1 2.5 1e3; FloatingPoint(DOUBLE); 1.0 2.5 1000.0
      1.5 NaN "-Infinity"; FloatingPoint(DOUBLE); 1.5 NaN -Infinity
      9007199254740993 0.5; Decimal(38, 1, 128); 9007199254740993.0 0.5
      0.12345678901234567891; Decimal(38, 20, 128); 0.12345678901234567891
      123456789012345678901234567890 1; Utf8; 123456789012345678901234567890 1
      1e999; Utf8; 1e999
      true false; Bool; true false
      null null; Null; null null
      "007" "12" "NaN" "NA"; Utf8; 007 12 NaN NA
      1.10 "a" true [1] {"k":"v"}; Utf8; 1.10 a true [1] {"k":"v"}
      "\\u00e9\\"\\ud83d\\ude00" "é"; Utf8; é"😀 é
      "2024-03-31" null; Date(DAY); 2024-03-31 null
      "2024-03-31" ""; Utf8; `2024-03-31 `
      "31/03/2024" "01\\/02\\/2024"; Date(DAY); 2024-03-31 2024-02-01
      [1,null] [] null; List<item: Int(64, true)>; [1,null] [] null
      {"a":1} {"b":[true]} null; Struct<a: Int(64, true), b: List<item: Bool>>; {"a":1,"b":null} {"a":null,"b":[true]} null
      {} {}; Utf8; {} {}
      """)
  void aTypeFollowsFromAllValuesAndLosesNothing(String values, String type, String shown)
      throws IOException {
    String text =
        String.join("\n", Stream.of(values.split(" ")).map(v -> "{\"v\": " + v + "}").toList());
    try (Source source = inferred(file(text), ReadOptions.DEFAULTS)) {
      assertThat(source.schema().getFields().getFirst()).hasToString("v: " + type);
      assertThat(String.join(" ", rows(source))).isEqualTo(shown);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lines",
        "crlf",
        "blank lines",
        "mark",
        "utf-16",
        "gzip",
        "array",
        "pretty array",
        "pretty",
        "one line"
      })
  void everyWayOfSavingGivesTheSameRows(String way) throws IOException {
    Random random = new Random(3);
    List<Map<String, Object>> records = new ArrayList<>();
    for (int i = 0; i < 12_000; i++) {
      Map<String, Object> record = new LinkedHashMap<>();
      record.put("text", List.of("}\n{", "\\", "\"},{\"", "]", "é 😀").get(random.nextInt(5)));
      record.put("id", i);
      record.put(
          "parts",
          Stream.generate(() -> Map.of("n", random.nextInt(9))).limit(random.nextInt(3)).toList());
      records.add(record);
    }
    var writer =
        way.startsWith("pretty") ? JACKSON.writerWithDefaultPrettyPrinter() : JACKSON.writer();
    List<String> each = new ArrayList<>();
    StringBuilder expected = new StringBuilder();
    for (Map<String, Object> record : records) {
      each.add(writer.writeValueAsString(record));
      expected.append((int) record.get("id") > 7 ? JACKSON.writeValueAsString(record) + "\n" : "");
    }
    String text =
        switch (way) {
          case "array", "pretty array" -> " " + writer.writeValueAsString(records) + "\n";
          case "crlf" -> String.join("\r\n", each) + "\r\n";
          case "blank lines" -> "\n" + String.join("\n \n", each) + "\n\n";
          case "one line" -> String.join("", each);
          default -> (way.equals("mark") ? "\uFEFF" : "") + String.join("\n", each);
        };
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = way.equals("gzip") ? new GZIPOutputStream(bytes) : bytes) {
      out.write(text.getBytes(way.equals("utf-16") ? UTF_16 : UTF_8));
    }
    Path file = save(bytes.toByteArray(), way.equals("gzip") ? "jsonl.gz" : "json");
    assertThat(filter(file, Format.JSONL, "id > 7")).isEqualTo(expected.toString());
    try (Source source = inferred(file, ReadOptions.DEFAULTS)) {
      byte[] encoded =
          copy(source, _ -> true, out -> new JsonSink(out, source.schema(), JsonSink.Form.ARRAY));
      assertThat(JACKSON.readTree(encoded)).isEqualTo(JACKSON.<JsonNode>valueToTree(records));
    }
  }

  @Test
  void keysAndTypesThatComeLateCount() throws IOException {
    Path file =
        file(
            "{\"id\":1,\"n\":1,\"o\":{\"a\":1}}\n".repeat(MANY)
                + "{\"id\":2,\"n\":1.5,\"o\":{\"b\":2},\"late\":\"x\"}\n{\"id\":3,\"n\":7,\"ID\":9}");
    assertThat(filter(file, Format.CSV, "late = x"))
        .isEqualTo("id,n,o,late,ID\n2,1.5,\"{\"\"b\"\":2}\",x,\n");
    assertThat(filter(file, Format.CSV, "id = 3")).isEqualTo("id,n,o,late,ID\n3,7,,,9\n");
    assertThat(filter(file, Format.JSONL, "n > 1", "n < 2"))
        .startsWith("{\"id\":2,")
        .hasLineCount(1);
    assertThat(filter(file, Format.JSONL, "ID = 9")).startsWith("{\"id\":3,").hasLineCount(1);
  }

  @Test
  void aRemovedRowStillDecidesAType() throws IOException {
    Path in =
        file(
            "{\"id\":1,\"n\":1,\"o\":{\"a\":1}}\n".repeat(MANY)
                + "{\"id\":2,\"n\":1.5,\"o\":{\"b\":2}}");
    Path out = folder.resolve("out.arrow");
    try (Source source = new Inputs(allocator).open(in.toString())) {
      new FilterJob(source, Filter.where("id = 1"), allocator)
          .to(Output.file(out.toString()))
          .run();
    }
    try (Source written = new Inputs(allocator).open(out.toString())) {
      assertThat(rows(written, row -> row == 0)).containsExactly("1|1.0|{\"a\":1,\"b\":null}");
    }
  }

  @Test
  void aColumnThatSeemedTextMayStillBeNumbers() throws IOException {
    Path file = file("{\"n\":\"NaN\"}\n".repeat(MANY) + "{\"n\":1.0}");
    assertThat(filter(file, Format.JSONL, "n = '1'")).isEqualTo("{\"n\":1.0}\n");
  }

  @Test
  void objectsWhoseKeysAreDataStayText() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 5000; i++) {
      text.append("{\"m\": {\"k").append(i).append("\": 1}}\n");
    }
    try (Source source = inferred(file(text.toString()), ReadOptions.DEFAULTS)) {
      assertThat(rows(source)).startsWith("{\"k0\":1}").endsWith("{\"k4999\":1}");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      {"id": 1,; not valid
      {"id": 1} x; not valid
      {"id": 01}; not valid
      {"id": "open; not valid
      {'id': 1}; not valid
      [1]; each record must be a JSON object
      {"id": 1, "id": 2}; the key "id" twice
      {"id": 1, "s": "café"}; --encoding
      {"id": 1, "s": "\\ud800"}; surrogate
      """)
  void anErrorNamesItsLine(String bad, String reason) throws IOException {
    for (int before : new int[] {0, 2, MANY}) {
      String good = "{\"id\": 1, \"s\": \"a\"}\n";
      Path file =
          save((good + good.repeat(before) + bad + "\n" + good).getBytes(ISO_8859_1), "jsonl");
      assertThatThrownBy(() -> filter(file, Format.CSV, "id > 0"))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll(file + ", line " + (before + 2) + ":", reason)
          .message()
          .doesNotContain("Source:", "Feature");
    }
  }

  @Test
  void anArrayThatIsCutShortOrGoesOnIsAnError() throws IOException {
    for (int count : new int[] {1, MANY}) {
      String start = "[\n" + "{\"id\": 1, \"s\": \"a\"},\n".repeat(count);
      for (String end :
          List.of("{\"id\": 1}", "{\"id\"", "{\"id\": 1}] {}", "{\"id\": 1} {}]", "]")) {
        Path file = file(start + end);
        assertThatThrownBy(() -> filter(file, Format.JSON, "id > 5"))
            .as(end)
            .hasMessageContaining(file + ", line " + (count + 2));
      }
    }
  }

  @Test
  void noRowsAreStillValidJson() throws IOException {
    assertThat(filter(file("{\"a\":1}"), Format.JSON, "a > 1")).isEqualTo("[]\n");
    assertThat(filter(file(" [ ] "), Format.JSON)).isEqualTo("[]\n");
    assertThat(filter(file(""), Format.JSONL)).isEmpty();
    assertThat(filter(file("{\"a\": 1.10}\n{}"), Format.JSON))
        .isEqualTo("[\n{\"a\": 1.10},\n{}\n]\n");
  }

  @Test
  void aGivenTypeWins() throws IOException {
    Field text = Field.nullable("a", ArrowType.Utf8.INSTANCE);
    Field number = Field.nullable("b", new ArrowType.Int(32, true));
    ReadOptions options =
        ReadOptions.builder()
            .type(text)
            .type(number)
            .type(Field.nullable("absent", text.getType()))
            .build();
    try (Source source = inferred(file("{\"a\": 1.10, \"b\": \"12\"}"), options)) {
      assertThat(source.schema().getFields()).containsExactly(text, number);
      assertThat(rows(source)).containsExactly("1.10|12");
    }
  }

  @Test
  void anAmbiguousDateNamesTheOption() {
    assertThatThrownBy(
            () -> filter(file("{\"d\": \"03/04/2024\"}"), Format.JSONL, "d > 2024-01-01"))
        .hasMessageContaining("--date-order");
  }

  @Test
  void twoColumnsOfOneNameAreRefused() {
    Field field = Field.nullable("a", ArrowType.Utf8.INSTANCE);
    assertThatThrownBy(
            () ->
                new JsonSink(
                    Channels.newChannel(new ByteArrayOutputStream()),
                    new Schema(List.of(field, field)),
                    JsonSink.Form.LINES))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("\"a\"");
  }

  @Test
  void damageIsAnErrorAndNeverACrash() throws IOException {
    String record =
        "{\"a\": [1, {\"b\": \"x\\n\"}], \"c\": {\"d\": [[2.5], []], \"e\": \"2024-01-01\"}, \"f\": true}";
    for (String text : List.of((record + "\n").repeat(3), "[" + record + ",\n" + record + "]")) {
      assertThat(
              refusalsOfDamage(
                  text.getBytes(UTF_8),
                  Integer.getInteger("sluice.trials", 300),
                  file -> new JsonSource(file, ReadOptions.DEFAULTS, allocator)))
          .isPositive();
    }
  }
}
