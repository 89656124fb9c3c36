package dev.sluice.sql.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Zone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds what is read and written as bytes against the JDK's parsers and formatters. */
class TextFormsTest {
  private static final int PATTERNS = Integer.getInteger("patterns", 1_500);
  private static final int ROWS = 60;
  private static final String FAILS = "fails";

  private static final List<Zone> ZONES =
      Stream.of("UTC", "+05:30", "America/New_York", "Pacific/Apia")
          .map(name -> new Zone(ZoneId.of(name)))
          .toList();
  private static final List<String> FIELDS =
      List.of(
          ("yyyy yyyy yyyy yy y yyy yyyyy MM MM MM M MMM MMMM dd dd dd d HH HH H hh:mm_a h_a hh a K k"
                  + " mm mm m ss ss s S SSS SSSSSS SSSSSSSSS X XX XXX Z D G L LLL [ss]")
              .split(" "));
  private static final List<String> PRINTED = List.of("E", "EEEE", "Q", "QQQQ", "qq", "F");
  private static final List<String> SEPARATORS =
      List.of(
          "",
          "",
          "",
          "-",
          "-",
          "/",
          " ",
          ":",
          ".",
          ", ",
          "'T'",
          "' at long last '",
          "''",
          "0",
          "+",
          "年");

  private final Random random = new Random(Integer.getInteger("seed", 14));

  private <T> T any(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private String pattern(List<String> fields) {
    return Stream.generate(() -> any(fields) + any(SEPARATORS))
            .limit(random.nextInt(5))
            .collect(Collectors.joining("", random.nextInt(8) == 0 ? any(SEPARATORS) : "", ""))
        + any(fields);
  }

  private long instant() {
    long years = any(List.of(3L, 100L, 100L, 9_000L, 200_000L));
    long instant = random.nextLong(-years * 365 * Times.DAY, years * 365 * Times.DAY);
    return instant - instant % any(List.of(1L, 1_000L, Times.SECOND, Times.HOUR));
  }

  /** Often as it is; or with a character changed, added or dropped, or in capitals. */
  private String spoilt(String text) {
    int at = random.nextInt(text.length());
    char c = "0123456789 :-+.Tzé".charAt(random.nextInt(18));
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> text.substring(0, at) + c + text.substring(at + 1);
      case 3 -> text.substring(0, at) + c + text.substring(at);
      case 4 -> text.substring(0, at) + text.substring(at + 1);
      case 5 ->
          random.nextBoolean() ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
      default -> text;
    };
  }

  private static Slots texts(Supplier<String> text) {
    Slots texts = new Slots(Type.STRING).reset(ROWS);
    for (int i = 0; i < ROWS; i++) {
      texts.setString(i, text.get());
    }
    return texts;
  }

  private static Slots numbers(Type type, Supplier<Long> number) {
    Slots numbers = new Slots(type).reset(ROWS);
    for (int i = 0; i < ROWS; i++) {
      numbers.longs[i] = number.get();
    }
    return numbers;
  }

  private static void check(
      String what, Kernel kernel, Slots in, Type type, IntFunction<Object> oracle) {
    Slots out = new Slots(type).reset(ROWS);
    kernel.apply(new Slots[] {in}, out);
    for (int i = 0; i < ROWS; i++) {
      Object expected;
      try {
        expected = oracle.apply(i);
      } catch (RowFailure | ArithmeticException | NumberFormatException e) {
        expected = FAILS;
      }
      Object actual = out.failed(i) ? FAILS : value(out, i);
      if (!actual.equals(expected)) {
        assertThat(actual).as("%s of '%s' as %s", what, value(in, i), type).isEqualTo(expected);
      }
    }
  }

  private static Object value(Slots slots, int i) {
    return switch (slots.storage) {
      case BYTES -> slots.string(i);
      case DOUBLE -> slots.doubles[i];
      case DECIMAL -> slots.decimal(i);
      default -> slots.longs[i];
    };
  }

  private static TimeFormat validOrNull(String pattern, boolean parsing) {
    try {
      return new TimeFormat(pattern, parsing);
    } catch (RowFailure e) {
      return null;
    }
  }

  @Test
  void printsAsJavaDoes() {
    List<String> fields = Stream.concat(FIELDS.stream(), PRINTED.stream()).toList();
    int compiled = 0;
    for (int n = 0; n < PATTERNS; n++) {
      String pattern = pattern(fields);
      TimeFormat format = validOrNull(pattern, false);
      if (format != null) {
        compiled += TimePrinter.of(pattern) == null ? 0 : 1;
        Zone zone = any(ZONES);
        Slots in = numbers(Type.TIMESTAMP, this::instant);
        check(
            pattern, format.printing(zone), in, Type.STRING, i -> format.format(in.longs[i], zone));
      }
    }
    assertThat(compiled).isGreaterThan(PATTERNS / 4);
  }

  @Test
  void parsesAsJavaDoes() {
    int read = 0;
    for (int n = 0; n < PATTERNS; n++) {
      String pattern = pattern(FIELDS);
      TimeFormat format = validOrNull(pattern, true);
      if (format != null) {
        TimeFormat printer = new TimeFormat(pattern, false);
        Slots in = texts(() -> spoilt(printer.format(instant(), writersZone())));
        Zone zone = any(ZONES);
        Type type = any(List.of(Type.TIMESTAMP, Type.TIMESTAMP_NTZ));
        Slots quick = new Slots(type).reset(ROWS);
        TimeReader.of(pattern).read(new Slots[] {in}, quick, zone, (_, out, i) -> out.setNull(i));
        read += quick.has(0) ? 1 : 0;
        check(
            pattern,
            format.parsing(type, zone),
            in,
            type,
            i -> format.parse(in.string(i), type, zone));
      }
    }
    assertThat(read).isGreaterThan(PATTERNS / 10);
  }

  private Zone writersZone() {
    return new Zone(ZoneOffset.ofTotalSeconds(random.nextInt(-2, 3) * random.nextInt(37) * 900));
  }

  @Test
  void castsTimesAsTheScannerAndJavaDo() {
    List<String> times =
        List.of("", " HH:mm:ss", "'T'HH:mm:ss.SSS", " HH:mm:ss.SSSSSSXXX", "'T'HH:mm:ssXXX");
    for (int n = 0; n < PATTERNS / 3; n++) {
      TimeFormat printer = new TimeFormat("yyyy-MM-dd" + any(times), false);
      Zone zone = any(ZONES);
      Type type = any(List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMP_NTZ));
      Slots in = texts(() -> spoilt(printer.format(instant(), writersZone())));
      check(
          "cast",
          TextCasts.fromText(type, zone),
          in,
          type,
          i -> new TimeScanner(in, i, type).read(zone));
      Slots values =
          numbers(type, () -> type.is(Type.Kind.DATE) ? Times.day(instant()) : instant());
      check(
          "cast",
          TextCasts.toText(type, zone),
          values,
          Type.STRING,
          i -> TextCasts.format(values, i, zone));
    }
  }

  @Test
  void castsNumbersAsJavaDoes() {
    Supplier<Long> number =
        () -> random.nextLong(-Long.MAX_VALUE, Long.MAX_VALUE) >> random.nextInt(64);
    for (int n = 0; n < PATTERNS / 3; n++) {
      int scale = random.nextInt(3) * random.nextInt(12);
      Type decimal = Type.decimal(38, scale);
      Slots values = numbers(decimal, number);
      check(
          "cast",
          TextCasts.toText(decimal, Zone.UTC),
          values,
          Type.STRING,
          i -> values.decimal(i).toPlainString());
      Slots in = texts(() -> spoilt(BigDecimal.valueOf(number.get(), scale).toPlainString()));
      checkCast(in, Type.BIGINT, i -> Long.parseLong(in.string(i).trim()));
      checkCast(in, Type.SMALLINT, i -> (long) Short.parseShort(in.string(i).trim()));
      checkCast(in, Type.DOUBLE, i -> Double.parseDouble(in.string(i)));
      checkCast(in, Type.FLOAT, i -> (double) Float.parseFloat(in.string(i)));
      checkCast(
          in,
          Type.decimal(38, 4),
          i -> new BigDecimal(in.string(i).trim()).setScale(4, RoundingMode.HALF_UP));
    }
  }

  private static void checkCast(Slots in, Type type, IntFunction<Object> oracle) {
    check("cast", TextCasts.fromText(type, Zone.UTC), in, type, oracle);
  }
}
