package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB reads what the command wrote, and must find the rows of its own query. */
class DuckDbAgreementTest {
  private static Connection duckDb;

  @TempDir Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    var settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          penguins/penguins_raw.csv | Body Mass (g) > 4000   | Island in [Biscoe, Dream] | "Body Mass (g)" > 4000 AND Island IN ('Biscoe', 'Dream')
          penguins/penguins_raw.csv | Date Egg >= 2008-11-10 | Delta 15 N (o/oo) is null | "Date Egg" >= '2008-11-10' AND "Delta 15 N (o/oo)" IS NULL
          nycflights13/planes.csv   | year != 2004           | model contains 737        | year != 2004 AND contains(model, '737')
          nycflights13/weather.csv  | wind_gust > 30.5       | origin not in [JFK]       | wind_gust > 30.5 AND origin != 'JFK'
          """)
  void onRealFiles(String file, String first, String second, String sql) throws SQLException {
    Path input = Path.of(System.getProperty("sluice.testData"), "real-csv", file);
    assumeTrue(
        Files.exists(input) || Boolean.getBoolean("sluice.testData.required"),
        "no public test data at " + input);
    Path output = folder.resolve("kept.csv");

    sluice("filter", input, "-w", first, "-w", second, "-o", output).succeeds();

    // The typed reading picks the rows, and the untyped one shows that no cell was respelled.
    String typed = "read_csv('%s', nullstr = 'NA', sample_size = -1)".formatted(input);
    String text = "SELECT t FROM read_csv('%s', all_varchar = true) AS t";
    List<List<String>> expected =
        query(
            "SELECT t FROM (%s) POSITIONAL JOIN %s WHERE %s"
                .formatted(text.formatted(input), typed, sql));
    assertThat(query(text.formatted(output))).isNotEmpty().isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "csv.gz", "json", "jsonl", "parquet"})
  void onEveryKindOfStepAndFormat(String extension) throws SQLException {
    Path kept = folder.resolve("kept." + extension);
    Path rejected = folder.resolve("rejected." + extension);
    String passes =
        "status = 'active' AND age >= 21 AND (balance > 500 OR year(joined) = 2024) AND id NOT IN (SELECT customer_id FROM '%s')"
            .formatted(EXAMPLES.resolve("subscribers.csv"));

    sluice(
            "filter",
            CUSTOMERS,
            "--spec",
            EXAMPLES.resolve("upsell.yaml"),
            "-o",
            kept,
            "--rejected",
            rejected)
        .succeeds();

    assertThat(query("FROM '%s'".formatted(kept)))
        .isNotEmpty()
        .isEqualTo(query("FROM '%s' WHERE %s ORDER BY id".formatted(CUSTOMERS, passes)));
    assertThat(query("SELECT * EXCLUDE _failed_step FROM '%s'".formatted(rejected)))
        .isEqualTo(
            query("FROM '%s' WHERE (%s) IS NOT TRUE ORDER BY id".formatted(CUSTOMERS, passes)));
  }

  @Test
  void eachRejectedRowNamesTheFirstStepItFailed() throws SQLException {
    Path rejected = folder.resolve("rejected.csv");

    sluice("filter", CUSTOMERS, "-w", "age > 18", "-w", "region = North", "--rejected", rejected)
        .succeeds();

    assertThat(query("SELECT id, _failed_step FROM '%s'".formatted(rejected)))
        .isEqualTo(
            query(
                """
                SELECT id, CASE WHEN (age > 18) IS NOT TRUE THEN 'age > 18'
                                WHEN (region = 'North') IS NOT TRUE THEN 'region = North' END AS step
                FROM '%s' WHERE step IS NOT NULL ORDER BY id
                """
                    .formatted(CUSTOMERS)));
  }

  private static List<List<String>> query(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      var rows = new ArrayList<List<String>>();
      while (result.next()) {
        var row = new ArrayList<String>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
