package dev.sluice.cli;

import static dev.sluice.cli.Run.sluice;
import static dev.sluice.cli.Run.withInput;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports and habits of other tools that are easily misread. */
class MisreadTest {
  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aTypeSettlesKeysThatDifferInLeadingZeros() throws IOException {
    Path padded = file("padded.csv", "fips\n01001\n48201\n");
    Path plain = file("plain.csv", "fips\n1001\n48201\n");
    sluice("filter", padded, "--keys", plain, "--key", "fips", "--exclude", "--count")
        .fails(1, "line 2", "'01001'", "'1001'", "--type");
    sluice("filter", plain, "--keys", padded, "--key", "fips", "--count")
        .fails(1, "line 2", "'01001'", "'1001'", "--type");
    assertThat(
            sluice("filter", padded, "--keys", plain, "--key", "fips", "--type", "fips=int")
                .lines())
        .containsExactly("fips", "01001", "48201");
    assertThat(
            sluice("filter", padded, "--keys", plain, "--key", "fips", "--type", "fips=text")
                .lines())
        .containsExactly("fips", "48201");
  }

  @Test
  void aKeyFileOfOneColumnNeedsNoHeader() throws IOException {
    Path people = file("people.csv", "id,n\nA1,1\nB2,2\nC3,3\nid,4\n");
    for (String list : new String[] {"A1\nB2\n", "ID\nA1\nB2\n"}) {
      assertThat(
              withInput(list, "filter", people, "--keys", "-", "--key", "id", "--exclude").lines())
          .containsExactly("id,n", "C3,3", "id,4");
    }
    Path numbers = file("numbers.txt", "1\n3\n");
    for (String key : new String[] {"n", "n=column0"}) {
      assertThat(sluice("filter", people, "--keys", numbers, "--key", key).lines())
          .containsExactly("id,n", "A1,1", "C3,3");
    }
  }
}
