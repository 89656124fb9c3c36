package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.sluice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecFileTest {
  private static final String BYTE_ORDER_MARK = "\ufeff";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filter:\n  where:\n    - \"age > 18\"\n    - 'status = active'\n",
        "filter:\n  - age > 18 \n\n  # why\n  - status = active # also why",
        "---\nfilter:\n- age > 18\n- status in [active]\n---\n",
        "# 😀\nfilter:\n  - >-\n    age > 18\n  - status in [active,\n      other]\n",
        "filter:\n  strict_mode: true\n  where: [age > 18, status = active]\n",
        "filter:\n  - {column: age, value: 18}\n  - {column: 3, op: eq, value: active}\n",
        "filter:\n  where:\n    sql: |\n      age > 18\n      AND status = 'active'\n",
        "filter:\n  - where: age > 18\n  - {column: age, op: not_null, value: }\n  - status = active",
        "{\n\t\"filter\": {\n\t\t\"where\": [\"age > 18\", \"status = active\",]\n\t}\n}",
        "{\"filter\": [{\"column\": \"age\", \"value\": 18}, \"status = active\"]} // why",
      })
  void everyFormGivesTheSameRowsHoweverItIsSaved(String spec) throws IOException {
    String windows = BYTE_ORDER_MARK + spec.replace("\n", "\r\n");
    for (byte[] saved :
        List.of(
            spec.getBytes(UTF_8),
            windows.getBytes(UTF_8),
            windows.getBytes(UTF_16LE),
            windows.getBytes(UTF_16BE))) {
      assertThat(count(Files.write(folder.resolve("spec.yaml"), saved)).lines())
          .containsExactly("45");
    }
  }

  @Test
  void whereMayBeOneString() throws IOException {
    assertThat(count(spec("filter:\n  where: age > 18")).lines()).containsExactly("82");
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "1.10", "NO", "1_000", "0x1F", "12:30"})
  void valuesStayAsTyped(String value) throws IOException {
    String input = "code\n007\n7\n1.10\n1.1\nNO\nfalse\n1_000\n1000\n0x1F\n31\n12:30\n750\n";
    Path spec = spec("filter:\n  - column: code\n    op: eq\n    value: " + value);

    assertThat(Run.withInput(input, "filter", "-", "--spec", spec).lines())
        .containsExactly("code", value);
  }

  @Test
  void aKeyFileIsFoundBesideTheSpec() throws IOException {
    Files.writeString(folder.resolve("keys.csv"), "n,region\n1,North\n1,North\n2,East\n");
    Path spec =
        spec(
            "filter:\n  - keys: keys.csv\n    key: [id=n, region]\n    allow_duplicate_keys: yes\n    exclude: true");

    assertThat(count(spec).lines()).containsExactly("99");
  }

  @Test
  void onlyItsOwnStepsAreLenient() throws IOException {
    Path spec = spec("filter:\n  strict_mode: false\n  where: [age >> 3, age > 18]");

    Run run = count(spec);
    assertThat(run.lines()).containsExactly("82");
    assertThat(run.err()).contains("step 1 was skipped");
    sluice("filter", CUSTOMERS, "--spec", spec, "-w", "age > abc").fails(2, "abc");
  }

  static Stream<org.junit.jupiter.params.provider.Arguments> mistakes() {
    return Stream.of(
        arguments("", "a spec starts with 'filter:'"),
        arguments("- age > 18", "a spec starts with 'filter:'"),
        arguments("filter:\n", "line 1: 'filter' is empty"),
        arguments("filters: [age > 18]", "line 1: unknown key 'filters'. Did you mean filter?"),
        arguments("filter:\n  strict_mode: true", "'where' is missing"),
        arguments(
            "filter:\n  where: age > 1\n  strictmode: false", "line 3: unknown key 'strictmode'"),
        arguments(
            "filter:\n  where: age > 1\n  strict_mode: maybe",
            "line 3: strict_mode must be true or false"),
        arguments("filter:\n  where: age > 1\n  where: age > 2", "line 3: Duplicate field 'where'"),
        arguments("filter:\n  - age > 1\n  - age > abc", "line 3: "),
        arguments("filter:\n  - age > 1\n  -\n", "line 3: a condition is empty"),
        arguments("filter:\n  - {column: age, valeu: 3}", "Did you mean value?"),
        arguments("filter:\n  - {column: age, sql: x}", "unknown key 'sql'"),
        arguments("filter:\n  - {column: age, op: big, value: 3}", "line 2: unknown op 'big'"),
        arguments("filter:\n  - {column: age, value: [1, 2]}", "value must be a single value"),
        arguments("filter:\n  - name contains note: x", "in quotes"),
        arguments("filter:\n  - \"name\" = x", "line 2: "),
        arguments("filter:\n\t- age > 1", "Indent with spaces"),
        arguments("filter:\n  where: |\n    name contains a\n    age > 1", "several lines"),
        arguments("filter:\n  where:\n    name != 😀\n    age > 1", "several lines"),
        arguments("filter:\n  - name != a\n    - region in [East]", "several lines"),
        arguments("filter:\n  - &a age > 1\n  - *a", "aliases"),
        arguments("filter: [age > 1]\n---\nfilter: [age > 2]", "line 3: a second document"),
        arguments("{\"filter\": [\"age > 1\"\n", "line 2: "));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsRefusedWithItsPlace(String spec, String message) throws IOException {
    count(spec(spec)).fails(2, "spec.yaml", message);
  }

  @Test
  void bytesThatAreNotUtf8AreRefused() throws IOException {
    Path spec =
        Files.write(
            folder.resolve("spec.yaml"), "filter: [name contains Zoë]".getBytes(ISO_8859_1));

    count(spec).fails(2, "UTF-8");
  }

  private Path spec(String text) throws IOException {
    return Files.writeString(folder.resolve("spec.yaml"), text);
  }

  private static Run count(Path spec) {
    return sluice("filter", CUSTOMERS, "--count", "--spec", spec);
  }
}
