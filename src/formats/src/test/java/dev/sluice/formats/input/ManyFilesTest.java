package dev.sluice.formats.input;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManyFilesTest extends FileTestBase {
  @Test
  void matchesColumnsByName() throws IOException {
    write("in/a.csv", "id,name\n1,Ann\n");
    write("in/b.tsv", "Name\textra\tid\nBo\tx\t2.50\n");
    write("in/empty.csv", "");
    write("in/_SUCCESS", "");
    write("in/.hidden/c.csv", "id\n9\n");
    write("in/README.md", "Not data");
    Run run = filter(path("in"), "id > 0", "extra is null");
    assertThat(run.text()).isEqualTo("id,name,extra\n1,Ann,\n");
    assertThat(run.result().notes())
        .hasSize(2)
        .anyMatch(note -> note.contains("README.md"))
        .anyMatch(note -> note.contains("a.csv"));
    assertThat(filter(path("in")).text()).isEqualTo("id,name,extra\n1,Ann,\n2.50,Bo,x\n");
  }

  @Test
  void typesAColumnFromAllFiles() throws IOException {
    write("in/1.csv", "code,day,n\n1.10,03/04/2024,NA\n");
    write("in/2.csv", "code,day,n\nabc,25/04/2024,5\n");
    assertThat(values(path("in")))
        .containsExactly(asList("1.10", "2024-04-03", null), asList("abc", "2024-04-25", "5"));
  }

  @Test
  void startsAgainForALateCellInALaterFile() throws IOException {
    write("in/1.csv", "x\n2\n");
    write("in/2.csv", "x\n" + lines(100_000, _ -> "1") + "1.5\n");
    assertThat(filter(path("in"), "x > 1").text()).isEqualTo("x\n2\n1.5\n");
  }

  @Test
  void namesTheFileOfAFault() throws IOException {
    write("in/1.csv", "a,b\n1,2\n");
    String bad = write("in/2.csv", "a,b\n1,2\n3\n5,6\n");
    assertThatThrownBy(() -> filter(path("in"))).hasMessageStartingWith(bad + ", line 3");
  }

  @Test
  void readsPartitionFoldersAsDuckDbDoes() throws IOException, SQLException {
    write("t/year=2023/city=S%C3%A3o%20Paulo/part.csv", "v\n1\n");
    write("t/year=2024/city=A+B/part.csv", "v\n2\n3\n");
    assertThat(columns(path("t")))
        .containsExactly("v: Int(64, true)", "year: Int(64, true)", "city: Utf8");
    assertThat(values(path("t")))
        .isEqualTo(duckDb("SELECT v, year, city FROM '" + path("t") + "/**/*.csv' ORDER BY v"));
    write("t/year=__HIVE_DEFAULT_PARTITION__/city=100%/part.csv", "v\n4\n");
    assertThat(filter(path("t"), "year is null").text()).isEqualTo("v,year,city\n4,,100%\n");
  }

  @Test
  void refusesGzipThatIsCutOff() throws IOException {
    String zipped = path("rows.csv.gz");
    run(
        write("rows.csv", "v\n" + lines(100_000, String::valueOf)),
        Filter.where(),
        job -> job.to(Output.file(zipped)));
    byte[] bytes = Files.readAllBytes(Path.of(zipped));
    write("rows.csv.gz", Arrays.copyOf(bytes, bytes.length - 5000));
    assertThatThrownBy(() -> filter(zipped))
        .hasMessage(zipped + ": the gzip data is damaged or cut off");
  }

  @Test
  void expandsGlobs() throws IOException {
    write("a.csv", "v\n1\n");
    write("x/b.csv", "v\n2\n");
    write("x/y/c.csv", "v\n3\n");
    String literal = write("x/y/[copy].csv", "v\n4\n");
    assertThat(filter(path("*.csv")).text()).isEqualTo("v\n1\n");
    assertThat(filter(path("*/?.csv")).text()).isEqualTo("v\n2\n");
    assertThat(filter(path("**/{a,c}.csv")).text()).isEqualTo("v\n1\n3\n");
    assertThat(values(literal)).containsExactly(List.of("4"));
    assertThatThrownBy(() -> filter(path("*.tsv")))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("no file matches");
  }

  @Test
  void refusesGzipWhoseLaterMemberHasABrokenHeader() throws IOException {
    String zipped = path("rows.csv.gz");
    run(write("rows.csv", "v\n1\n"), Filter.where(), job -> job.to(Output.file(zipped)));
    byte[] once = Files.readAllBytes(Path.of(zipped));
    byte[] twice = ByteBuffer.allocate(2 * once.length).put(once).put(once).array();
    assertThat(values(write("twice.csv.gz", twice))).hasSize(3);

    String cut = write("cut.csv.gz", Arrays.copyOf(twice, once.length + 5));
    twice[once.length] ^= 1;
    for (String file : List.of(cut, write("flipped.csv.gz", twice))) {
      assertThatThrownBy(() -> filter(file)).hasMessageContaining("gzip data is damaged");
    }
  }

  @Test
  void aFolderGivesItsValueToTheFilesThatLackTheColumn() throws IOException {
    write("t/y=1/a.csv", "v,y\n1,1.5\n");
    write("t/y=2/a.csv", "v\n2\n");
    assertThat(filter(path("t"), "y = 2").result().waterfall().finalCount()).isOne();
    assertThat(values(path("t"))).containsExactly(List.of("1", "1.5"), List.of("2", "2.0"));
    write("t/y=1/a.csv", "v,y\n1,2024-01-01\n");
    assertThatThrownBy(() -> values(path("t"))).hasMessageContaining("--type");
  }

  @Test
  void refusesFilesOfWhichOnlySomeHaveAHeader() throws IOException {
    String with = write("in/a.csv", "id,name\n1,Ann\n");
    String without = write("in/b.csv", "2,Bo\n3,Cy\n");
    assertThatThrownBy(() -> filter(path("in"), "id > 1"))
        .hasMessageContainingAll(with, without, "--no-header");
  }

  @Test
  void saysThatADataFileWithAnUnderscoreWasLeftOut() throws IOException {
    write("in/a.csv", "v\n1\n");
    write("in/_temporary/b.csv", "v\n2\n");
    String passedOver = write("in/_2024.csv", "v\n3\n");
    for (String input : List.of("in", "in/*.csv")) {
      assertThat(filter(path(input)).result().notes())
          .singleElement()
          .asString()
          .startsWith("left out " + passedOver + ", as");
    }
  }
}
