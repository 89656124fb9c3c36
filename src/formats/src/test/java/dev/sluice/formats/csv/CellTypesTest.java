package dev.sluice.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.formats.ColumnTypes;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Output;
import dev.sluice.formats.ReadOptions.DateOrder;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellTypesTest extends FileTestBase {
  /** A file whose column x holds these cells, which are separated by semicolons here. */
  private String column(String cells) throws IOException {
    return write("cells.csv", "id;x\n1;" + cells.replace(";", "\n1;") + "\n");
  }

  private String shown(String file) throws IOException {
    return values(file).stream()
        .map(row -> String.valueOf(row.get(1)))
        .collect(Collectors.joining(";"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1;-2;+3;NA;;n/a                          | Int(64        | 1;-2;3;null;null;null
          9223372036854775807;-9223372036854775808 | Int(64        | 9223372036854775807;-9223372036854775808
          1;9223372036854775808                    | Utf8          | 1;9223372036854775808
          7;007                                    | Utf8          | 7;007
          +4930123456;12                           | Utf8          | +4930123456;12
          1.5;.25;2.5e-1;NULL                      | FloatingPoint | 1.5;0.25;0.25;null
          0.30000000000000004;NaN                  | FloatingPoint | 0.30000000000000004;NaN
          0.123456789012345678;1                   | Decimal(38, 18| 0.123456789012345678;1.000000000000000000
          9007199254740993;0.5                     | Decimal(38, 1 | 9007199254740993.0;0.5
          9007199254740993.0;1                     | Decimal(38, 1 | 9007199254740993.0;1.0
          987654321098765.43;1                     | Decimal(38, 2 | 987654321098765.43;1.00
          1.5;1e999                                | Utf8          | 1.5;1e999
          1,234.5;−2.5                             | FloatingPoint | 1234.5;-2.5
          1.234,5;2,25                             | FloatingPoint | 1234.5;2.25
          1 234,5;0,125                            | FloatingPoint | 1234.5;0.125
          1,234,567;1,000                          | Int(64        | 1234567;1000
          192.168.100.200;10.100.100.100           | Utf8          | 192.168.100.200;10.100.100.100
          123 456 789;234 567 890                  | Utf8          | 123 456 789;234 567 890
          1.2.10;2.1.11                            | Utf8          | 1.2.10;2.1.11
          true;FALSE;#N/A                          | Bool          | true;false;null
          2024-03-05 10:00:00.1230000;9999-12-31 23:59:59.9999999 | Timestamp(MICRO | 2024-03-05 10:00:00.123;9999-12-31 23:59:59.999999
          2024-03-05 10:00:00.1234567;9999-12-31 00:00:00 | Utf8 | 2024-03-05 10:00:00.1234567;9999-12-31 00:00:00
          true;1                                   | Utf8          | true;1
          NA;DE;;""                                | Utf8          | 'NA;DE;null;'
          2024-03-14;2024/1/2;NA                   | Date          | 2024-03-14;2024-01-02;null
          14/03/2024;02/01/2024                    | Date          | 2024-03-14;2024-01-02
          3/14/24;1/2/69                           | Date          | 2024-03-14;1969-01-02
          03.04.2024;05.06.2024                    | Date          | 2024-04-03;2024-06-05
          14 Mar 2024;2-JAN-24;September 5, 2023   | Date          | 2024-03-14;2024-01-02;2023-09-05
          2024-02-30;2024-01-01                    | Utf8          | 2024-02-30;2024-01-01
          2024-03-14T10:20:30;2024-03-15           | Timestamp(MICROSECOND, null | 2024-03-14 10:20:30;2024-03-15 00:00:00
          3/14/2024 1:05 PM;3/15/2024 12:00 am     | Timestamp(MICROSECOND, null | 2024-03-14 13:05:00;2024-03-15 00:00:00
          2024-03-14 10:20:30.123456789            | Timestamp(NANOSECOND, null  | 2024-03-14 10:20:30.123456789
          2024-03-14T10:00Z;2024-03-14T10:00       | Utf8          | 2024-03-14T10:00Z;2024-03-14T10:00
          9:30;23:59:59                            | Time(MICRO    | 09:30:00;23:59:59
          """)
  void typeFollowsFromAllCells(String cells, String type, String values) throws IOException {
    String file = column(cells);
    assertThat(columns(file).get(1)).startsWith("x: " + type);
    assertThat(shown(file)).isEqualTo(values);
  }

  @Test
  void offsetsBecomeInstants() throws IOException {
    String file =
        column(
            "2024-03-14T10:00:00+02:00;2024-03-14 08:00:00Z;2024-03-14 03:00-0500;2024-03-14 08:00:01 UTC");
    assertThat(filter(file, "x = 2024-03-14T08:00:00Z").result().waterfall().finalCount())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"+02:0045", "+02:5", "+020", "+02:60", "+18:01", "-1900"})
  void anImpossibleOffsetLeavesText(String offset) throws IOException {
    String cell = "2024-03-14T10:00:00" + offset;
    assertThat(shown(column(cell))).isEqualTo(cell);
  }

  @Test
  void ambiguousDatesNeedTheOptionOnlyWhereTheyAreUsed() throws IOException {
    String file = column("03/04/2024;05/06/2024");
    assertThat(filter(file, "id = 1").text()).contains("03/04/2024");
    assertThatThrownBy(() -> filter(file, "x > 2024-04-01"))
        .hasMessageContaining("line 2")
        .hasMessageContaining("--date-order");
    options.dateOrder(DateOrder.MDY);
    assertThat(shown(file)).isEqualTo("2024-03-04;2024-05-06");
    assertThatThrownBy(() -> shown(column("25/12/2024"))).hasMessageContaining("--date-order");
  }

  @Test
  void ambiguousCommasNeedTheOptionOrAnotherColumn() throws IOException {
    String file = column("1,234;5,678");
    assertThatThrownBy(() -> filter(file, "x > 2")).hasMessageContaining("--decimal-mark");
    assertThat(shown(write("more.csv", "a;x\n0,5;1,234\n1,5;5,678\n"))).isEqualTo("1.234;5.678");
    assertThat(shown(write("more.csv", "a;x\n0,5;1.234\n1,5;5.678\n"))).isEqualTo("1234;5678");
    options.decimalMark('.');
    assertThat(shown(file)).isEqualTo("1234;5678");
  }

  @Test
  void saysThatNaStaysTextOnlyIfAStepTestsIt() throws IOException {
    String file = column("DE;NA");
    assertThat(filter(file, "id = 1").result().notes()).isEmpty();
    assertThat(filter(file, "x is null").result().notes())
        .singleElement()
        .asString()
        .contains("--null");
    options.nulls(List.of("NA"));
    assertThat(filter(file, "x is null").text()).isEqualTo("id;x\n1;NA\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text         | 1;NA         | 1;NA
          int          | 007;12.0;1e3 | 7;12;1000
          int8         | -128;127     | -128;127
          int16        | -300;300     | -300;300
          float32      | 0.1;NA       | 0.1;null
          decimal(5,2) | -1.5;999.99  | -1.50;999.99
          boolean      | 1;0;True     | true;false;true
          """)
  void givenTypeWins(String type, String cells, String values) throws IOException {
    options.type("X", ColumnTypes.parse(type));
    assertThat(shown(column(cells))).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource({
    "int,1.5",
    "int8,128",
    "'decimal(5,2)',1.234",
    "'decimal(5,2)',1000",
    "date,soon",
    "double,1e999"
  })
  void givenTypeChangesNoValue(String type, String cell) {
    options.type("x", ColumnTypes.parse(type));
    assertThatThrownBy(() -> shown(column(";" + cell)))
        .hasMessageContaining("line 3")
        .hasMessageContaining("'" + cell + "'");
  }

  @Test
  void refusesATypeForAnUnknownColumn() {
    options.type("idd", ColumnTypes.parse("int"));
    assertThatThrownBy(() -> shown(column("1")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("did you mean");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5;1.234               | 12,5;2.500       |     | x > 100
          5;1.234               | 12,5;2.500       | int | x > 100
          5;1.234.567           | 5;1.234,5        |     | x > 100
          5;1 234               | 0,5;1 234        |     | x in [1234]
          """)
  void aLateCellOfAnyColumnSettlesTheDecimalMark(
      String early, String late, String type, String condition) throws IOException {
    if (type != null) {
      options.type("x", ColumnTypes.parse(type));
    }
    String file = write("late.csv", "a;x\n" + lines(50_000, _ -> early) + late + "\n");
    assertThat(filter(file, condition).result().waterfall().finalCount()).isEqualTo(50_001);
  }

  @Test
  void aDateOrderIsNotTakenFromTheStartOfAnotherColumn() throws IOException {
    String early = lines(20_000, _ -> "25/04/2024,03/04/2024");
    String file = write("late.csv", "a,x\n" + early + "04/25/2024,03/04/2024\n");
    assertThatThrownBy(() -> filter(file, "x = 2024-04-03")).hasMessageContaining("--date-order");
  }

  @Test
  void betweenCommasAnotherColumnDoesNotMakeAPointMarkThousands() throws IOException {
    String file = write("lists.csv", "tags,x\n\"1,2\",1.250\n\"3,4\",2.125\n");
    assertThatThrownBy(() -> shown(file)).hasMessageContainingAll("'1.250'", "--decimal-mark");
    options.decimalMark('.');
    assertThat(shown(file)).isEqualTo("1.25;2.125");
    options.decimalMark(',');
    assertThat(shown(file)).isEqualTo("1250;2125");
  }

  @Test
  void saysHowItReadTheColumnsThatItConverts() throws IOException {
    String file = column("14/03/24;02/01/68");
    assertThat(filter(file).result().notes()).isEmpty();
    assertThat(
            run(file, Filter.where(), job -> job.to(Output.file(path("out.arrow"))))
                .result()
                .notes())
        .singleElement()
        .asString()
        .contains("two-digit years");
  }
}
