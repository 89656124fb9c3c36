package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
  @TempDir Path folder;
  private Path orders;
  private Path keys;

  @BeforeEach
  void writeFiles() throws IOException {
    orders =
        Files.writeString(folder.resolve("orders.csv"), "id,shop,t\n1,a,-5\n2,b,5\n3,a,9\n4,,\n");
    keys = Files.writeString(folder.resolve("keys.csv"), "ref,shop\n1,a\n2,a\n4,b\n");
  }

  @Test
  void theExampleGivesItsWaterfall() throws IOException {
    Path json = folder.resolve("waterfall.json");
    Run run =
        sluice(
            "filter",
            CUSTOMERS,
            "--spec",
            EXAMPLES.resolve("smiths.yaml"),
            "--select",
            "id,name",
            "--waterfall",
            json);

    assertThat(run.lines()).containsExactly("id,name", "1,John Smith", "4,Jane Smith");
    JsonNode waterfall = new ObjectMapper().readTree(json.toFile());
    assertThat(waterfall.get("initial_count").asLong()).isEqualTo(100);
    assertThat(waterfall.findValuesAsText("after_count")).containsExactly("82", "45", "38", "2");
    assertThat(waterfall.findValuesAsText("null_count")).containsExactly("3", "0", "1", "0");
    assertThat(waterfall.get("final_count").asLong()).isEqualTo(2);
  }

  @Test
  void aColumnWithNoValueSuitsStepsOnAnyType() throws IOException {
    Path days = Files.writeString(folder.resolve("days.csv"), "day\n2024-01-01\n");
    Path none = Files.writeString(folder.resolve("none.csv"), "id,day\n");
    Path blank = Files.writeString(folder.resolve("blank.csv"), "id,day\n1,\n2,NA\n");

    assertThat(sluice("filter", none, "--keys", days, "--key", "day").lines())
        .containsExactly("id,day");
    assertThat(sluice("filter", none, blank, "--sql", "day").lines()).containsExactly("id,day");
    assertThat(sluice("filter", blank, "--keys", days, "--key", "day", "--exclude").lines())
        .containsExactly("id,day", "1,", "2,NA");
    assertThat(sluice("filter", blank, "-w", "day = NA").lines()).containsExactly("id,day", "2,NA");
    sluice("filter", orders, "--keys", days, "--key", "shop=day").fails(2, "cannot match");
  }

  @Test
  void aLenientKeyStepStillClearsRowsThatCameBefore() throws IOException {
    Path many =
        Files.writeString(folder.resolve("many.csv"), "shop\n" + "a\n".repeat(500_000) + "z\n");
    Run run =
        sluice(
            "filter",
            many,
            "--keys",
            keys,
            "--key",
            "shop",
            "--allow-duplicate-keys",
            "--on-miss",
            "clear",
            "--lenient");
    assertThat(run.lines()).containsExactly("shop");
  }

  @Test
  void stepsOfEveryKindRunInTheOrderTyped() throws IOException {
    Path spec = Files.writeString(folder.resolve("spec.yaml"), "filter: [id < 9, id < 8]");
    Run run =
        sluice(
            "filter",
            "--sql",
            "id > 0",
            orders,
            "--spec",
            spec,
            "--keys",
            keys,
            "--key",
            "id=ref",
            "-w",
            "id < 7",
            "--column",
            "t",
            "--value",
            "0",
            "--waterfall",
            "-");

    List<String> expressions =
        new ObjectMapper().readTree(run.succeeds().out()).findValuesAsText("expression");
    assertThat(expressions)
        .hasSize(6)
        .startsWith("id > 0", "id < 9", "id < 8", "id in " + keys, "id < 7");
    assertThat(expressions.getLast()).contains("t", "0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --column t --value 4                              | 2 3
          --column t --op LE --value -5                     | 1
          --column 1 --value a --op eq                      | 1 3
          --column t --op is_null                           | 4
          --column t --op not-null --value ignored          | 1 2 3
          --column t --value 0 --column t --op lt --value 9 | 2
          --keys KEYS --key id=ref                          | 1 2 4
          --keys KEYS --key id=ref --exclude                | 3
          --keys KEYS --key id=ref --key shop               | 1
          --keys KEYS --key shop --allow-duplicate-keys     | 1 2 3
          --keys KEYS --key id=ref --on-miss stop           | 1 2
          --keys KEYS --key id=ref --on-miss clear          | ''
          -w t>abc -w t>0 --lenient                         | 2 3
          """)
  void keeps(String options, String ids) {
    List<String> lines = filterOrders(options + " --select id").lines();

    assertThat(String.join(" ", lines.subList(1, lines.size()))).isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -w shpo=a                                          | shop
          -w id>0 -w t>abc                                   | abc
          --column t                                         | value
          --column t --op gte --value 1                      | eq, ne, lt
          --value 1 --column t                               | --value must follow the --column
          --column t -w id>0 --value 1                       | --value must follow the --column
          --column t --value 1 --value 2                     | twice for one step
          --keys KEYS                                        | Name it with --key
          --keys KEYS --key id=rfe                           | ref
          --keys KEYS --key id=ref --exclude --on-miss clear | --exclude cannot go with --on-miss clear
          --keys KEYS --key id=ref --on-miss truncate        | drop, clear, stop
          --sql id>0 --time-zone Europe/Pari                 | Did you mean Europe/Paris?
          --wher id>0                                        | Did you mean --where?
          --count=3                                          | --count takes no value
          -w                                                 | --where needs a value
          --threads 0                                        | from 1 to
          --threads 1 --threads 2                            | --threads is given twice
          --select id,,t                                     | a column name is missing
          --select idd                                       | idd
          --separator ab                                     | one character
          --encoding klingon                                 | unknown encoding
          --type id                                          | COLUMN=TYPE
          --header --no-header                               | cannot go with
          --count -o -                                       | cannot both write
          """)
  void refuses(String options, String phrase) {
    filterOrders(options).fails(2, phrase);
  }

  @Test
  void aDuplicateKeyIsBadData() {
    filterOrders("--keys KEYS --key shop").fails(1, "keys.csv", "--allow-duplicate-keys");
  }

  @Test
  void aMissNamesItsKeyAndLine() {
    assertThat(filterOrders("--keys KEYS --key id=ref --on-miss stop").err())
        .contains("step 1 has no key 3", "orders.csv, line 4", "reading stopped");
  }

  @Test
  void aSkippedStepIsToldEvenWhenQuiet() {
    assertThat(filterOrders("-w t>abc --lenient -q").succeeds().err())
        .startsWith("note: step 1 was skipped")
        .hasLineCount(1);
  }

  @Test
  void keysMayComeFromStandardInput() {
    Run run = Run.withInput("id\n3\n", "filter", orders, "--keys", "-", "--key", "id");

    assertThat(run.lines()).containsExactly("id,shop,t", "3,a,9");
    sluice("filter", "-", "--keys", "-", "--key", "id").fails(2, "only once");
  }

  @Test
  void theTimeZoneReachesSql() {
    String input = "at\n2024-03-01T23:30:00Z\n";

    assertThat(Run.withInput(input, "filter", "-", "--count", "--sql", "day(at) = 2").lines())
        .containsExactly("0");
    assertThat(
            Run.withInput(
                    input,
                    "filter",
                    "-",
                    "--count",
                    "--sql",
                    "day(at) = 2",
                    "--time-zone",
                    "Asia/Tokyo")
                .lines())
        .containsExactly("1");
  }

  @Test
  void quotesInAnArgumentAreKept() {
    String input = "say,\"a,b\"\n\"\"\"hi\"\"\",1\nhi,2\n";
    Run run =
        Run.withInput(
            input,
            "filter",
            "-",
            "--column",
            "say",
            "--op",
            "eq",
            "--value",
            "\"hi\"",
            "--select",
            "`a,b`");

    assertThat(run.lines()).containsExactly("\"a,b\"", "1");
  }

  private Run filterOrders(String options) {
    var words = new ArrayList<Object>(List.of("filter", orders));
    for (String word : options.split(" +", -1)) {
      words.add(word.equals("KEYS") ? keys : word);
    }
    return sluice(words.toArray());
  }
}
