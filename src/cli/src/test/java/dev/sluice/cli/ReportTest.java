package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final List<String> STEPS =
      List.of(
          "age > 18", "status = active", "region in [North, South, East]", "name contains Smith");

  @TempDir Path folder;

  @Test
  void showsTheWaterfallAndRemovedRows() {
    Document page = report(CUSTOMERS, "--spec", EXAMPLES.resolve("smiths.yaml"));

    assertThat(page.select("h1").text()).isEqualTo("Kept 2 of 100 rows");
    assertThat(page.select(".step td:nth-child(3)").eachText())
        .containsExactly("82", "45", "38", "2");
    assertThat(page.select(".step td:nth-child(5)").eachText()).containsExactly("3", "0", "1", "0");
    assertThat(page.select(".step .bar").getFirst().children().eachAttr("style"))
        .containsExactly("width:82.000%", "width:15.000%", "width:3.000%");
    assertThat(page.select("#step-2 th.tested").text()).isEqualTo("status");
    assertThat(page.select("#step-2 td.tested").eachText()).hasSize(5).doesNotContain("active");
  }

  @Test
  void theRowsThatWouldReturnAreThoseOfARunWithoutTheStep() {
    var expected = new ArrayList<String>();
    for (String dropped : STEPS) {
      var words = new ArrayList<Object>(List.of("filter", CUSTOMERS, "--count"));
      STEPS.stream()
          .filter(step -> !step.equals(dropped))
          .forEach(step -> words.add("--where=" + step));
      expected.add(Long.toString(Long.parseLong(sluice(words.toArray()).lines().getFirst()) - 2));
    }

    Document page = report(CUSTOMERS, "--spec", EXAMPLES.resolve("smiths.yaml"));

    assertThat(page.select(".step td:last-child").eachText()).isEqualTo(expected);
  }

  @Test
  void usersTextStaysTextAndNothingIsFetched() throws IOException {
    String markup = "<img src=x>&amp;{{kept}}";
    Path input = Files.writeString(folder.resolve("<u>.csv"), "<b>a,n\n" + markup + ",1\n");

    Document page = report(input, "--column", "<b>a", "--op", "eq", "--value", "</code><script>");

    assertThat(page.select("script, img, b, u, link, [src], [href~=^[^#]]")).isEmpty();
    assertThat(page.select("td.tested").text()).isEqualTo(markup);
    assertThat(page.title()).contains("<u>.csv");
    assertThat(page.select(".step code").text()).contains("</code><script>");
    assertThat(page.select(".notes").text()).contains(markup);
  }

  @Test
  void anInputWithoutRowsHasAReport() throws IOException {
    Document page = report(Files.writeString(folder.resolve("empty.csv"), "a,b\n"), "-w", "a = x");

    assertThat(page.select("h1").text()).isEqualTo("Kept 0 of 0 rows");
    assertThat(page.html()).doesNotContain("NaN");
  }

  private static Document report(Object... arguments) {
    var words = new ArrayList<Object>(List.of("filter", "--report", "-"));
    words.addAll(List.of(arguments));
    return Jsoup.parse(sluice(words.toArray()).succeeds().out());
  }
}
