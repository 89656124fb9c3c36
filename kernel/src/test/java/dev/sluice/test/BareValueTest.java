package dev.sluice.test;

import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.timestamp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.InvalidStepException;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A bare value decides how the cells of a text column are read. */
class BareValueTest extends ArrowTest {
  private static final int ROWS = 50;

  private Table texts(String cells) {
    return column(TEXT, (Object[]) cells.split(";"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      x >= 2023-01-01          | Wed Mar  7 10:09:17 UTC 2018;Mon Jan  6 08:00:00 UTC 2025 | 1
      x >= '2023-01-01'        | Wed Mar  7 10:09:17 UTC 2018;2022-01-01                   | 0
      x >= 2024-01-01          | 25/03/2021;02/11/2024;Jan 5, 2024                         | 12
      x > 14/03/2024           | 2024-03-14 23:00;2024-03-15                               | 1
      x = 2024-03-05           | 5 Mar 2024;2024-03-06T00:30+01:00;soon;2024-03-06         | 01
      x != 2024-03-05          | 5 Mar 2024;soon                                           | 1
      x = 03/04/2024           | 03/04/2024;2024-04-03                                     | 0
      x > 2024-03-05 10:00     | 2024-03-05 10:00:00.0000001;2024-03-05;9999-12-31         | 02
      x < 09:30                | 9:05;10:00;1:00 PM;12:10 am                               | 03
      x = true                 | t;f;YES;no;1;True;maybe                                   | 0245
      x != false               | t;F;n;0;maybe                                             | 04
      x = 'true'               | t;true                                                    | 1
      x = t                    | t;true                                                    | 0
      x > $100                 | $95.52; $241.10;$1,000;-$500;($500);$ (500.00);101        | 126
      x > 100                  | $95.52;$241.10;1.000,50 €;1,000.5;500-                    | 123
      x < 0                    | (310.25);950.4;-1.75;−2                                   | 023
      x <= 99,5 €              | 99,50 €;€100;1.234,00 €;2.500.000 €                       | 0
      x > USD 100              | USD 95;200 USD                                            | 1
      x = 10                   | TOP 10;10%;10.0;1 0                                       | 2
      x = 555123456            | 555 123 456;555.123.456;555,123,456                       | 2
      x > 9%                   | 10%;8.5 %;12,5%;-20%                                      | 02
      x in [$5, 5%, true, abc] | $5.00;5.0%;y;abc;€5;6%                                    | 0123
      x not in [2024-03-05, 7] | 5.3.2024;07;x                                             | 2
      x >= 2024-03             | 2024-02;2024-Q1                                           | 1
      x = PEN001               | PEN001;PEN01;PEN1                                         | 0
      x = PEN1                 | PEN001;PEN1                                               | 1
      x > CAD001               | BOX200;CAD002                                             | 1
      x > Maybach 57           | Mazda 3;Marina 1                                          | 0
      """)
  void keeps(String where, String cells, String rows) {
    assertThat(
            Arrays.stream(kept(texts(cells), where))
                .mapToObj(String::valueOf)
                .collect(Collectors.joining()))
        .isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x >= 2024-01-01 | 2024-03-05 | -          | --null
      x < 2020-01-01  | 2024-03-05 | 0000-00-00 | no date
      x < 2024-03-20  | 01/02/2024 | 03/04/2024 | --date-order
      x = 2024-03-04  | 01/02/2024 | 03/04/2024 | --date-order
      x > 18:00       | 19:00      | 2024-03-05 | no time of day
      x > false       | t          | maybe      | no boolean
      x > $100        | $5         | €500       | no amount in $
      x > 100         | 1,5        | 1,234      | --decimal-mark
      x > 5           | 6          | 7%         | no number
      x > 5%          | 6%         | 0.07       | no percentage
      """)
  void namesACellThatCannotBeRead(String where, String good, String bad, String advice) {
    assertThatThrownBy(() -> kept(column(TEXT, good, null, bad), where))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("row 3", "'" + bad + "'", advice, "quote the value");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Jan 2023",
        "Jan-23",
        "01Jan2023",
        "January 1st, 2023",
        "Wed Mar 7 10:09:17 PST 2018",
        "1/2023",
        "2023年1月1日",
        "9am",
        "9 p.m.",
        "100 kr",
        "Rs. 100",
        "10 MB",
        "100k",
        "1 000",
        "1_000"
      })
  void whatIsNearlyAQuantityOrdersOnlyInQuotes(String value) {
    Table table = column(TEXT, "~", value);
    assertThatThrownBy(() -> kept(table, "x > " + value))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("quote it");
    assertThat(kept(table, "x > '" + value + "'")).containsExactly(0);
    assertThat(kept(table, "x = " + value)).containsExactly(1);
  }

  @Test
  void aColumnStepStillComparesText() {
    assertThat(kept(texts("$95.52;$099"), Step.column("x", Op.GT, "$100"))).containsExactly(0);
  }

  @Test
  void timesCompareAsTheyWereBeforeTheJdkSpelledThem() {
    List<DateTimeFormatter> spellings =
        Stream.of(
                "EEE MMM ppd HH:mm:ss 'UTC' yyyy",
                "EEE MMM dd HH:mm:ss Z yyyy",
                "EEE MMM ppd HH:mm:ss yyyy",
                "EEE, d MMM yyyy HH:mm:ss 'GMT'",
                "EEEE, MMMM d, yyyy h:mm:ss a",
                "dd.MM.yyyy HH:mm:ss",
                "yyyy-MM-dd'T'HH:mm:ssXXX")
            .map(
                pattern -> DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC))
            .toList();
    Dice.trials(
        "times",
        20,
        dice -> {
          List<Instant> times =
              Stream.generate(() -> Instant.ofEpochSecond(dice.below(1 << 12) * 500_003L))
                  .limit(ROWS)
                  .toList();
          Table table = column(TEXT, cells(ROWS, i -> dice.pick(spellings).format(times.get(i))));
          Instant time = dice.pick(times);
          assertOrders(table, time.toString(), i -> times.get(i).compareTo(time));
          String day = time.toString().substring(0, 10);
          assertOrders(table, day, i -> times.get(i).toString().substring(0, 10).compareTo(day));
        });
  }

  @Test
  void amountsCompareAsTheyWereBeforeTheJdkSpelledThem() {
    for (Locale locale : List.of(Locale.US, Locale.UK, Locale.GERMANY, Locale.FRANCE)) {
      NumberFormat money = NumberFormat.getCurrencyInstance(locale);
      Dice.trials(
          locale,
          10,
          dice -> {
            List<BigDecimal> amounts =
                Stream.generate(
                        () -> BigDecimal.valueOf(dice.anyLong() >> (30 + dice.below(34)), 2))
                    .limit(ROWS)
                    .toList();
            Table table = column(TEXT, cells(ROWS, i -> money.format(amounts.get(i))));
            BigDecimal amount = dice.pick(amounts);
            assertOrders(table, money.format(amount), i -> amounts.get(i).compareTo(amount));
            assertOrders(table, amount.toPlainString(), i -> amounts.get(i).compareTo(amount));
          });
    }
  }

  private static void assertOrders(Table table, String value, IntUnaryOperator order) {
    for (Op op : List.of(Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE)) {
      assertThat(kept(table, "x " + op.symbol() + " " + value))
          .as("%s %s", op, value)
          .isEqualTo(IntStream.range(0, ROWS).filter(i -> op.holds(order.applyAsInt(i))).toArray());
    }
  }

  @Test
  void bytesAreReadAsTheTextThatTheyHold() {
    Table table =
        column(
            ArrowType.Binary.INSTANCE,
            Stream.of("Smith 9", "10", "9").map(s -> Cells.Bytes.of(s.getBytes(UTF_8))).toArray());
    assertThat(kept(table, "x contains Smith")).containsExactly(0);
    assertThat(kept(table, "x contains 3")).isEmpty();
    assertThat(kept(table, "x contains 0x39")).containsExactly(0, 2);
    assertThat(kept(table, Step.column("x", Op.CONTAINS, "th"))).containsExactly(0);
    assertThat(kept(table, Step.where("x != Smith 9"), Step.where("x > 9"))).containsExactly(1);
  }

  @Test
  void bytesWithinAListAreSearchedAsTheTextThatTheyHold() {
    try (ListVector names = ListVector.empty("x", allocator)) {
      UnionListWriter writer = names.getWriter();
      for (String name : List.of("John Smith", "Ann")) {
        writer.startList();
        writer.writeVarBinary(name.getBytes(UTF_8));
        writer.endList();
      }
      names.setValueCount(2);
      Map.of("Smith", 1, "n", 2, "4a", 0, "0x416e6e", 1)
          .forEach(
              (sought, rows) -> {
                try (Filtered kept =
                    Filter.where("x contains " + sought)
                        .apply(VectorSchemaRoot.of(names), allocator)) {
                  assertThat(kept.rows().getRowCount()).as(sought).isEqualTo(rows);
                }
              });
    }
  }

  @Test
  void theEndOfTimeHasAnyNumberOfNines() {
    long end = LocalDateTime.of(10_000, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC) * 1_000_000 - 1;
    Table table = column(timestamp(TimeUnit.MICROSECOND, null), end - 1, end);
    assertThat(kept(table, "x = 9999-12-31 23:59:59.9999999")).containsExactly(1);
    assertThat(kept(table, "x < 9999-12-31T23:59:59.999999999Z")).containsExactly(0);
  }
}
