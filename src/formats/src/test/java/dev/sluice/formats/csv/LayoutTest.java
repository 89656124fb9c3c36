package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import dev.sluice.formats.ReadOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the clean file's table, or an error that names the cause. */
class LayoutTest extends FileTestBase {
  private static final String HEADER = "id,name,amount\n";
  private static final String ROWS = "1,\"Lee, Ann\",12.5\n2,José,-3.25\n3,\"say \"\"hi\"\"\",\n";
  private static final String CLEAN = HEADER + ROWS;
  private static final List<List<String>> VALUES =
      List.of(
          asList("1", "Lee, Ann", "12.5"),
          asList("2", "José", "-3.25"),
          asList("3", "say \"hi\"", null));

  private static String separatedBy(String separator) {
    return CLEAN.replaceAll(",(?! )", separator);
  }

  static Stream<Map.Entry<String, String>> savedForms() {
    return Stream.of(
        Map.entry("clean", CLEAN),
        Map.entry("CRLF", CLEAN.replace("\n", "\r\n")),
        Map.entry("CR", CLEAN.replace("\n", "\r")),
        Map.entry("no last line break", CLEAN.stripTrailing()),
        Map.entry("byte-order mark", "\uFEFF" + CLEAN),
        Map.entry("semicolons", separatedBy(";")),
        Map.entry("decimal commas", separatedBy(";").replace('.', ',')),
        Map.entry("tabs", separatedBy("\t")),
        Map.entry("pipes", separatedBy("|")),
        Map.entry("spaces after separators", separatedBy(", ")),
        Map.entry("sep line", "sep=;\r\n" + separatedBy(";")),
        Map.entry("blank lines", "\n" + HEADER + "\n  \n" + ROWS + "\n\n"),
        Map.entry("blank rows below", CLEAN + ",,\n,,\r\n"),
        Map.entry("many blank rows below", CLEAN + ",,\n".repeat(500_000)),
        Map.entry("title", "Sales report\n" + CLEAN),
        Map.entry("title before a byte-order mark", "Sales report\n\uFEFF" + CLEAN),
        Map.entry("title from a spreadsheet", "Sales,,\n,,\n" + CLEAN),
        Map.entry("title with commas", "Sales, north, first quarter, 2024\n\n" + separatedBy(";")),
        Map.entry("export details", "# Exported,2024-01-02\n# By,Ann\n" + CLEAN),
        Map.entry("padded header", " id ,name , amount\n" + ROWS),
        Map.entry("separator after each row", CLEAN.replace("\n", ",\n")),
        Map.entry("separator after the data rows", HEADER + ROWS.replace("\n", ",\n")),
        Map.entry("padded numbers", CLEAN.replace("12.5", " 12.5 ")));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void givesTheCleanTable(Map.Entry<String, String> form) throws IOException {
    String file = write("saved.csv", form.getValue());
    assertThat(columns(file))
        .containsExactly("id: Int(64, true)", "name: Utf8", "amount: FloatingPoint(DOUBLE)");
    assertThat(values(file)).isEqualTo(VALUES);
    assertThat(filter(file, "amount > 0").result().waterfall().finalCount()).isEqualTo(1);
  }

  @Test
  void leavesOutTheBlankRowsOfAWholeSheet() throws IOException {
    String rows = "a,".repeat(39) + "a\r\n" + "1,".repeat(39) + "1\r\n";
    String blanks = (",".repeat(39) + "\r\n").repeat(1_048_574);
    var result = filter(write("sheet.csv", rows + blanks)).result();
    assertThat(result.waterfall().finalCount()).isEqualTo(1);
    assertThat(result.notes()).anyMatch(note -> note.contains("left out 1048574 blank rows"));
  }

  @Test
  void findsAHeaderAboveMoreBlankRowsThanARecordMayHold() throws IOException {
    String blanks = (",".repeat(69) + "\n").repeat(1_048_575);
    String file = write("template.csv", "a,".repeat(69) + "a\n" + blanks);
    assertThat(columns(file)).hasSize(70);
    assertThat(values(file)).isEmpty();
  }

  @Test
  void followsAByteOrderMarkOrTheOption() throws IOException {
    for (Charset charset : List.of(UTF_16LE, UTF_16BE, Charset.forName("UTF-32LE"))) {
      assertThat(values(write("marked.csv", ("\uFEFF" + CLEAN).getBytes(charset))))
          .isEqualTo(VALUES);
    }
    String latin = write("latin.csv", CLEAN.getBytes(ISO_8859_1));
    assertThatThrownBy(() -> filter(latin))
        .hasMessageContaining("line 3")
        .hasMessageContaining("--encoding");
    assertThatThrownBy(() -> filter(write("bare.csv", CLEAN.getBytes(UTF_16LE))))
        .hasMessageContaining("--encoding");
    options.encoding(ISO_8859_1);
    assertThat(values(latin)).isEqualTo(VALUES);
    options.encoding(Charset.forName("US-ASCII"));
    assertThatThrownBy(() -> filter(write("other.csv", CLEAN.getBytes(UTF_8))))
        .hasMessageContaining("--encoding");
  }

  @Test
  void namesColumnsThatHaveNoNameOrRepeatOne() throws IOException {
    String file = write("names.csv", ",a,a,a_1\n0,x,y,z\n");
    assertThat(filter(file).text()).isEqualTo("column0,a,a_2,a_1\n0,x,y,z\n");
    assertThat(filter(file).result().notes()).singleElement().asString().contains("repeats 'a'");
  }

  @Test
  void losesNoRowOfAFileWithoutAHeader() throws IOException {
    String file = write("bare.csv", ROWS);
    assertThat(values(file)).isEqualTo(VALUES);
    Run run = filter(file, "column0 < 3");
    assertThat(run.text()).isEqualTo("1,\"Lee, Ann\",12.5\n2,José,-3.25\n");
    assertThat(run.result().notes()).singleElement().asString().contains("--header");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200, 100_000})
  void keepsAnUnnamedLastColumnThatHoldsSomething(int emptyRows) throws IOException {
    String file =
        write("scribbled.csv", "a,b,\n" + "1,x,\n".repeat(emptyRows) + "2,y,check this\n");
    assertThat(filter(file, "b = y").text()).isEqualTo("a,b,column2\n2,y,check this\n");
  }

  @Test
  void takesYearsForAHeader() throws IOException {
    assertThat(
            filter(write("years.csv", "land,2023,2024\nPeru,5,7\nMali,9,1\n"), "2024 > 2").text())
        .isEqualTo("land,2023,2024\nPeru,5,7\n");
  }

  @Test
  void obeysTheLayoutOptions() throws IOException {
    options.separator(':').quote('\'').skipLines(1).header(false);
    assertThat(values(write("odd.csv", "x:y\n'a:b':c\nd:e\n")))
        .containsExactly(List.of("a:b", "c"), List.of("d", "e"));
  }

  @Test
  void keepsASingleColumnWhole() throws IOException {
    assertThat(values(write("tags.csv", "tags\na;b\n\nc;d\n")))
        .containsExactly(List.of("a;b"), asList((String) null), List.of("c;d"));
    assertThat(values(write("amounts.csv", "amount\n1,5\n2\n3,25\n")))
        .extracting(row -> Double.valueOf(row.getFirst()))
        .containsExactly(1.5, 2.0, 3.25);
  }

  @Test
  void keepsARowOfNullsAmongOthers() throws IOException {
    assertThat(filter(write("nulls.csv", "a,b\n1,2\n,\n3,4\n"), "a is null").text())
        .isEqualTo("a,b\n,\n\n");
  }

  @Test
  void saysWhatItLeftOutOrTookAtItsWord() throws IOException {
    assertThat(
            filter(write("sheet.csv", "Sales,\nname,n\n Ann,1\nTotal,1\n,\n"), "name != x")
                .result()
                .notes())
        .satisfiesExactly(
            note -> assertThat(note).contains("header is on line 2"),
            note -> assertThat(note).contains("1 blank row"),
            note -> assertThat(note).contains("'Total'"),
            note -> assertThat(note).contains("' Ann'"));
  }

  @Test
  void aLastRowOfNullsSurvivesBeingWritten() throws IOException {
    run(
        write("in.csv", "a,b\nx,1\n,NA\n"),
        Filter.where(),
        job -> job.to(Output.file(path("typed.arrow"))));
    assertThat(values(write("out.csv", filter(path("typed.arrow")).text())))
        .containsExactly(asList("x", "1"), asList(null, null));
  }

  @Test
  void aLastRowOfSpacesSurvivesBeingWritten() throws IOException {
    for (String blank : List.of(" ", "\t", " \t ")) {
      String rows = "{\"a\":\"x\",\"b\":1}\n{\"a\":\"" + blank.replace("\t", "\\t") + "\"}\n";
      assertThat(values(write("out.csv", filter(write("in.jsonl", rows)).text())))
          .containsExactly(asList("x", "1"), asList(blank, null));
    }
  }

  @Test
  void spacesThatStartEveryCellSurviveBeingWritten() throws IOException {
    String input = write("in.jsonl", "{\"a\":\"x\",\" b\":\" y\"}\n{\"a\":\"p\",\" b\":\" q \"}\n");
    assertThat(values(write("out.csv", filter(input).text())))
        .containsExactly(List.of("x", " y"), List.of("p", " q "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\uFEFF", "\uFEFFx", "sep=;"})
  void aCellThatLooksLikeAFilesMarkSurvivesBeingWrittenFirst(String cell) throws IOException {
    options.header(false).separator(',');
    String input = write("in.csv", "gone\n" + cell + "\nlast\n");
    assertThat(values(write("out.csv", filter(input, "column0 != gone").text())))
        .containsExactly(List.of(cell), List.of("last"));
  }

  static Stream<Map.Entry<String, String>> brokenForms() {
    return Stream.of(
        Map.entry("a,b\n1,2\n\n3\n4,5\n", "line 4: the row has 1 cell, but the header has 2"),
        Map.entry("a,b\n\"x\ny\",2\n3,4,5\n6,7\n", "line 4: the row has 3 cells"),
        Map.entry("a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells"),
        Map.entry("a,b\n1,2\n3,4,\n5,6\n", "line 3: the row has 3 cells"),
        Map.entry("a,b,c\n1,2\n3,4\n", "line 2: the row has 2 cells"),
        Map.entry("name\nLee, Ann\nDoe, Jo\n", "line 2: the row has 2 cells"),
        Map.entry("Title\n\na,b\n1,2\n3,\"x\n4,5\n", "line 5: a quoted cell is not closed"),
        Map.entry("a, b\n1, \"x\ny\"\n2, \"z\n", "line 4: a quoted cell is not closed"),
        Map.entry("a,b\n1,\"x\"y\n", "line 2: a quoted cell"),
        Map.entry("\"a,b\n1,2\n", "line 1: a quoted cell"),
        Map.entry("\n\n", "is empty"));
  }

  @ParameterizedTest
  @MethodSource("brokenForms")
  void namesTheLineOfAFault(Map.Entry<String, String> form) {
    assertThatThrownBy(() -> filter(write("broken.csv", form.getKey())))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("broken.csv")
        .hasMessageContaining(form.getValue());
  }

  @Test
  void readsLongCellsAndRefusesEndlessOnes() throws IOException {
    String text = "a,b\n1,\"" + "line\n".repeat(700_000) + "\"\n2,x\n";
    assertThat(filter(write("long.csv", text), "a > 0").text()).isEqualTo(text);
    String endless =
        write("endless.csv", "a,b\n" + "1,x\n".repeat(20) + "2,\"" + "y".repeat(65 << 20));
    assertThatThrownBy(() -> filter(endless))
        .hasMessageContaining("line 22")
        .hasMessageContaining("64 MB");
  }

  @Test
  void rescuesRaggedRowsUnderAutoLoaderRules() throws IOException {
    options.autoLoader(true).inferTypes(false).nulls(List.of("-"));
    assertThat(values(write("raw.csv", "a,b\n1,NA\n2\n\n3,-,\"x\"\"\",y\n")))
        .containsExactly(
            asList("1", "NA", null),
            asList("2", null, null),
            asList("3", null, "{\"_c2\":\"x\\\"\",\"_c3\":\"y\"}"));
    options.header(false);
    assertThat(columns(path("raw.csv")))
        .containsExactly("_c0: Utf8", "_c1: Utf8", "_rescued_data: Utf8");
  }

  @Test
  void yearsInAnyOrderAreAHeaderUnlessYearsStandBelow() throws IOException {
    assertThat(values(write("falling.csv", "land,2024,2023\nPeru,5,7\n"))).hasSize(1);
    assertThat(values(write("lives.csv", "Ada,1815,1852\nAlan,1912,1954\n"))).hasSize(2);
  }

  @Test
  void saysThatBlankLinesBelowOneColumnAreNulls() throws IOException {
    assertThat(filter(write("one.csv", "a\r\nx\r\n\r\n\r\n")).result().notes())
        .singleElement()
        .asString()
        .contains("kept 2 blank rows");
    assertThat(filter(write("one.csv", "a\r\nx\r\n")).result().notes()).isEmpty();
  }

  @Test
  void oneColumnThatEndsInNullsSurvivesBeingWritten() throws IOException {
    for (String input :
        List.of(
            write("text.csv", "id,a\n1,x\n2,\n3,\n"),
            write("text.jsonl", "{\"a\":\"x\"}\n{}\n{}\n"))) {
      run(input, Filter.where(), job -> job.select(List.of("a")).to(Output.file(path("a.csv"))));
      assertThat(values(path("a.csv"))).extracting(List::getFirst).containsExactly("x", null, null);
    }
  }

  @Test
  void quotesCanBePlainText() throws IOException {
    String file = write("films.tsv", "id\ttitle\n1\t\"Open\n2\t\"A\" film\n");
    assertThatThrownBy(() -> filter(file)).hasMessageContaining("--quote none");
    options.quote(ReadOptions.NO_QUOTE);
    assertThat(filter(file, "id = 1").text()).isEqualTo("id,title\n1,\"\"\"Open\"\n");
    assertThat(values(file)).containsExactly(List.of("1", "\"Open"), List.of("2", "\"A\" film"));
  }
}
