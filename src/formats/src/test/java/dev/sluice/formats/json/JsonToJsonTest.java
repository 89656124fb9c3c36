package dev.sluice.formats.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonToJsonTest extends FileTestBase {
  @Test
  void selectedAndRejectedValuesOfSeveralFilesStayAsTheyWereTyped() throws IOException {
    List<String> records =
        List.of(
            "{\"id\":1,\"v\":1.10,\"n\":123456789012345678901234567890123456789012,\"o\":{}}",
            "{\"id\":2,\"v\":\"2024-01-02T03:04:05+01:00\",\"n\":\"7\",\"o\":{\"a\":[1,\"1\"]}}",
            "{\"id\":3,\"v\":[true],\"n\":7,\"o\":{\"b\":\"\\u00e9\\n\"}}",
            "{\"id\":4,\"v\":null,\"n\":1e2,\"o\":{\"a\":null}}");
    String together = write("together.jsonl", String.join("\n", records));
    for (int i = 0; i < records.size(); i++) {
      write(
          "apart/" + i + ".jsonl",
          records.get(i).replace("{\"id\"", "{\"only" + i + "\":0,\"id\""));
    }
    for (String input : List.of(together, path("apart"))) {
      run(
          input,
          Filter.where("id != 2"),
          job ->
              job.select(List.of("id", "v", "n", "o"))
                  .to(Output.file(path("kept.jsonl")))
                  .rejectedTo(Output.file(path("rejected.jsonl"))));
      assertThat(Files.readAllLines(folder.resolve("kept.jsonl")))
          .containsExactly(records.get(0), records.get(2), records.get(3));
      assertThat(Files.readAllLines(folder.resolve("rejected.jsonl")))
          .containsExactly(records.get(1).replaceAll("}$", ",\"_failed_step\":\"id != 2\"}"));
    }
  }
}
