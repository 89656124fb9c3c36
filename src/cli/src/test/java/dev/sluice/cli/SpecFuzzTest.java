package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Any bytes, as a spec file, are refused with their place, or give steps that hold every value of
 * SnakeYAML's own tree. The steps are not run, so no file that they name is opened.
 */
public class SpecFuzzTest {
  public static List<String> seeds() {
    return List.of(
        "filter:\n  - age > 18\n  - 'name contains a: b'\n  - \"code = \\u00e9\"\n",
        "\uFEFF# Adults\r\nfilter:\r\n  where: age > 18\r\n  strict_mode: false\r\n---\r\n",
        "filter:\n  where:\n    - region in [North,\n        South]\n    - sql: |\n        a OR\n        b\n",
        "filter:\n- {column: temp, op: gt, value: 007}\n- column: x\n  op: is_null\n  value:\n",
        "filter:\n- keys: vips.csv\n  key: [a=b, c]\n  exclude: yes\n  on_miss: stop\n  allow_duplicate_keys: true\n",
        "filter:\n- &a x > 1\n- *a\n- !!str y > 2\n- >-\n  z = 1\n",
        "filter: \"a = \\Uffffffff\"",
        "{\"filter\": \u001E}",
        "java.beans: x",
        "{\"filter\": {\"where\": [\"a > 1\", {\"column\": 0, \"value\": 1.10},], // why\n\t\"strict_mode\": true}}");
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsForSeed(String seed) throws IOException {
    fuzzerTestOneInput(seed.getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path file = Files.write(Files.createTempFile("fuzz", ".yaml"), input);
    List<String> read = new ArrayList<>();
    try {
      for (WrittenStep step : SpecFile.read(file.toString())) {
        read.add(step.subject());
        step.settings().values().forEach(read::addAll);
      }
    } catch (UsageException e) {
      assertThat(e.getMessage()).startsWith(file.toString());
      // A message may quote the file, but not a library.
      assertThat(List.of("java.", "com.fasterxml", "`JsonReadFeature", "`StreamRead"))
          .filteredOn(e.getMessage()::contains)
          .allMatch(new String(input, UTF_8)::contains);
      return;
    } finally {
      Files.delete(file);
    }
    Node root;
    try {
      var documents =
          new Yaml().composeAll(new UnicodeReader(new ByteArrayInputStream(input))).iterator();
      assertThat(documents.hasNext()).isTrue();
      root = documents.next();
    } catch (YAMLException jsonThatIsNoYaml) {
      return;
    }
    if (!new String(input, UTF_8).matches("(?s)\\W*\\{.*/[/*].*")) {
      assertThat(read.stream().map(String::strip))
          .containsExactlyInAnyOrderElementsOf(values(root).map(String::strip).toList());
    }
  }

  private static Stream<String> values(Node node) {
    return switch (node) {
      case SequenceNode list -> list.getValue().stream().flatMap(SpecFuzzTest::values);
      case MappingNode map ->
          map.getValue().stream()
              .filter(entry -> !values(entry.getKeyNode()).toList().contains("strict_mode"))
              .flatMap(entry -> values(entry.getValueNode()));
      default ->
          node.getTag().equals(Tag.NULL) ? Stream.of() : Stream.of(((ScalarNode) node).getValue());
    };
  }
}
