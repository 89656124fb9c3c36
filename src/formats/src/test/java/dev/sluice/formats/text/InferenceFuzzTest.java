package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.formats.Format;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.TextStyle;
import dev.sluice.formats.job.FilterJob;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any bytes, as CSV or JSON, are refused with a cause, or get types that lose nothing of any cell
 * and read the same once Sluice has written them again.
 */
public class InferenceFuzzTest {
  private static final Pattern MISSING =
      Pattern.compile("(?i)|#?n/?a|n\\.a\\.|<na>|null|none|nil|nat|\\\\n");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final ReadOptions AS_TEXT = ReadOptions.builder().inferTypes(false).build();

  private record Cells(String name, ArrowType type, List<String> texts) {}

  public static List<String> seeds() {
    return List.of(
        "id,price,ok\n1,1.5,true\n-9223372036854775808,2e-3,FALSE\nNA,inf,\n",
        "code,big\n007,9007199254740993\n+4930123456,0.5\n",
        "long,small\n0.123456789012345678,4.9e-324\n12345678901234567.5,1.7976931348623157e308\n",
        "a;b\n1.234,5;1 234\n\u221212,5;5\n",
        "n\tm\n\"1,234.5\"\t1'000\n2\tNaN\n",
        "day|other\n14/03/2024|3/14/24\n1/2/2024|14 Mar 2024\n",
        "day,clock\n\"March 14, 2024\",1:05 PM\n14.03.2024,23:59:59.123456789\n",
        "at,zoned\n2024-03-14 09:30,2024-03-14T09:30:00+02:00\n2024-03-15,1677-09-22T00:00:00.000000001Z\n",
        "\uFEFFsep=;\r\nname;note\r\n\"a\"\"b\";\"two\r\nlines\"\r\n\"\";\r\n",
        "Export of today\n\nx, y,\n1, 2,\n3, 4,\n,,\n",
        "1,2024-01-01\n2,2024-01-02\n",
        "\"sep=e\"\nx\n",
        "sep=\n\nx\n",
        "sep=\"\nx\n",
        "at\n2024-03-14T09:30:00+02:0045\n",
        "a;b\n1.231.234,5;529e-324\n",
        "tiny\n2.9e-324\n1.5\n",
        "{\"a\":[0,1.5e1000001000000]}\n",
        " \uFEFF",
        "\n\uFEFF,,21,,\n",
        "only\n1\n\n2\n\n",
        "{\"a\":1,\"b\":\"2024-03-14\",\"c\":[1.5,null]}\n{\"a\":1e3,\"d\":{\"e\":true}}\n",
        "[{\"a\":12345678901234567890,\"b\":NaN},\n {\"a\":\"\\u00e9\",\"b\":0.10000000000000000001}]");
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsForSeed(String seed) throws IOException {
    fuzzerTestOneInput(seed.getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    boolean json = input.length > 0 && (input[0] == '{' || input[0] == '[');
    Path file = Files.write(Files.createTempFile("fuzz", json ? ".jsonl" : ".csv"), input);
    Path copy = file.resolveSibling("copy-" + file.getFileName());
    try (BufferAllocator allocator = new RootAllocator(64 << 20)) {
      List<Cells> typed;
      try {
        typed = read(file, ReadOptions.DEFAULTS, allocator);
      } catch (DataException | IOException e) {
        assertThat(e.getMessage()).contains(file.toString()).doesNotContain("java.");
        // Every cell fits the type that was inferred from it.
        assertThat(e.getMessage()).doesNotContain("set another type");
        return;
      }
      if (!json) {
        List<Cells> written = read(file, AS_TEXT, allocator);
        for (int column = 0; column < typed.size(); column++) {
          checkColumn(typed.get(column), written.get(column).texts);
        }
      }
      // Bare separators at the end are left out, as spreadsheets save such rows.
      if (typed.size() == 1 || typed.stream().anyMatch(InferenceFuzzTest::endsInValue)) {
        ReadOptions layout = copy(file, copy, allocator);
        try {
          assertThat(read(copy, layout, allocator)).isEqualTo(typed);
        } catch (IOException e) {
          // Without its title lines, the copy may start as a binary format does.
          assertThat(e).hasMessageContaining(": it is ");
        }
      }
    } finally {
      Files.delete(file);
      Files.deleteIfExists(copy);
    }
  }

  private static boolean endsInValue(Cells column) {
    return !column.texts.isEmpty() && column.texts.getLast() != null;
  }

  private static void checkColumn(Cells typed, List<String> written) {
    assertThat(typed.texts).hasSameSizeAs(written);
    for (int row = 0; row < written.size(); row++) {
      String value = typed.texts.get(row);
      String cell = written.get(row);
      if (typed.type instanceof ArrowType.Utf8) {
        assertThat(value).isEqualTo(cell);
      } else if (value == null) {
        assertThat(cell == null ? "" : cell.strip()).matches(MISSING);
      } else {
        checkValue(typed.type, value, cell.strip().toLowerCase(Locale.ROOT));
      }
    }
  }

  private static void checkValue(ArrowType type, String value, String cell) {
    switch (type) {
      case ArrowType.Bool _ -> assertThat(value).isEqualTo(cell);
      case ArrowType.Date _ -> checkDate(LocalDate.parse(value), cell);
      case ArrowType.Time _ -> checkTime(LocalTime.parse(value), cell);
      case ArrowType.Timestamp timestamp when timestamp.getTimezone() == null -> {
        checkDate(LocalDate.parse(value.split(" ", -1)[0]), cell);
        checkTime(LocalTime.parse(value.split(" ", -1)[1]), cell.contains(":") ? cell : "0:00");
      }
      case ArrowType.Timestamp _ -> {
        String offset = cell.replaceFirst(".*:\\d\\d.*([+-][\\d:]+)$|.*", "$1");
        OffsetDateTime local =
            OffsetDateTime.parse(value.replace(' ', 'T'))
                .withOffsetSameInstant(ZoneOffset.of(offset.isEmpty() ? "Z" : offset));
        checkDate(local.toLocalDate(), cell);
        checkTime(local.toLocalTime(), cell.contains(":") ? cell : "0:00");
      }
      default ->
          checkNumber(value, cell.replace('\u2212', '-').replaceAll("[ '\u00A0\u202F\u2019]", ""));
    }
  }

  /**
   * With one of the two decimal marks, the value has the cell's digits, or is its nearest double.
   */
  private static void checkNumber(String value, String cell) {
    if (value.matches("NaN|-?Infinity")) {
      assertThat(value.toLowerCase(Locale.ROOT))
          .startsWith(cell.replaceFirst("^\\+|^-(?=nan)", ""));
      return;
    }
    BigDecimal read = new BigDecimal(value);
    assertThat(List.of(cell.replace(",", ""), cell.replace(".", "").replace(',', '.')))
        .as("%s as %s", cell, value)
        .filteredOn(plain -> plain.indexOf('.') == plain.lastIndexOf('.'))
        .anySatisfy(
            plain -> {
              BigDecimal exact = new BigDecimal(plain).stripTrailingZeros();
              if (exact.precision() == 16 || exact.precision() == 17) {
                assertThat(read.doubleValue()).isEqualTo(exact.doubleValue());
              } else {
                // A subnormal double is shown with fewer digits than it may have been read from.
                boolean subnormal = Math.abs(read.doubleValue()) < Double.MIN_NORMAL;
                assertThat(
                        (subnormal ? new BigDecimal(read.doubleValue()) : read)
                            .round(new MathContext(exact.precision())))
                    .isEqualByComparingTo(exact);
              }
            });
  }

  private static void checkDate(LocalDate date, String cell) {
    List<Long> numbers = numbers(cell);
    assertThat(numbers).contains((long) date.getDayOfMonth());
    assertThat(numbers).containsAnyOf((long) date.getYear(), date.getYear() % 100L);
    if (!cell.contains(date.getMonth().name().substring(0, 3).toLowerCase(Locale.ROOT))) {
      assertThat(numbers).contains((long) date.getMonthValue());
    }
  }

  private static void checkTime(LocalTime time, String cell) {
    String clock = cell.replaceFirst("^.*?(\\d+:[\\d:.]+).*", "$1");
    LocalTime written = LocalTime.parse(clock.indexOf(':') == 1 ? "0" + clock : clock);
    int hour = written.getHour();
    assertThat(time)
        .isEqualTo(
            written.withHour(
                cell.contains("pm") ? hour % 12 + 12 : cell.contains("am") ? hour % 12 : hour));
  }

  private static List<Long> numbers(String cell) {
    return DIGITS.matcher(cell).results().map(MatchResult::group).map(Long::valueOf).toList();
  }

  private static List<Cells> read(Path file, ReadOptions options, BufferAllocator allocator)
      throws IOException {
    try (ArrowReader reader = new Inputs(allocator).options(options).reader(file.toString())) {
      List<Cells> columns =
          reader.getVectorSchemaRoot().getSchema().getFields().stream()
              .map(field -> new Cells(field.getName(), field.getType(), new ArrayList<>()))
              .toList();
      while (reader.loadNextBatch()) {
        for (int column = 0; column < columns.size(); column++) {
          FieldVector vector = reader.getVectorSchemaRoot().getVector(column);
          DisplayText texts = DisplayText.of(vector, reader);
          for (int row = 0; row < vector.getValueCount(); row++) {
            columns.get(column).texts.add(texts.get(row));
          }
        }
      }
      return columns;
    }
  }

  /** Writes a file again, and gives the options that name the copy's layout. */
  private static ReadOptions copy(Path file, Path copy, BufferAllocator allocator)
      throws IOException {
    try (Source source = new Inputs(allocator).open(file.toString());
        OutputStream out = Files.newOutputStream(copy)) {
      Output output = Output.stream(out, Format.ofPath(copy.toString()).orElseThrow());
      new FilterJob(source, Filter.of(), allocator).threads(1).to(output).run();
      TextStyle style = source.style();
      return ReadOptions.builder()
          .separator(style.separator())
          .header(style.header())
          .skipLines(0)
          .build();
    }
  }
}
