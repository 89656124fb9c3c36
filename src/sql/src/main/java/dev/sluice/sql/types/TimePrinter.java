package dev.sluice.sql.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Calendar;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes clock times by a pattern, with the text of each field taken from a table. */
final class TimePrinter {
  /** A small number, and where it lies in the word that holds all those of a time. */
  private enum Field {
    NONE(0, 1),
    CENTURY(0, 100),
    YEAR(7, 100),
    MONTH(14, 12),
    DAY(18, 31),
    WEEKDAY(23, 7),
    HOUR(26, 24),
    MINUTE(31, 60),
    SECOND(37, 60),
    HUNDREDTHS(43, 100),
    TEN_THOUSANDTHS(50, 100),
    MILLIONTHS(57, 100);

    final int shift;
    final int size;

    Field(int shift, int size) {
      this.shift = shift;
      this.size = size;
    }

    boolean isOfDate() {
      return this != NONE && shift < HOUR.shift;
    }
  }

  /** A field's text for each of its values. */
  private record Column(Field field, IntFunction<String> texts) {}

  /** Up to seven bytes of such texts, each under its length. The table's size is a power of two. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Part(int shift, long[] table) {}

  /** The years 1000 to 9999, in which every pattern but yy writes four digits. */
  private static final long FIRST = Calendar.firstDay(12 * 1000) * Times.DAY;

  private static final long END = Calendar.firstDay(12 * 10_000) * Times.DAY;

  private static final LocalDateTime SAMPLE = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int LENGTH_SHIFT = Utf8.LONGEST_SHORT * Byte.SIZE;

  private final Part[] parts;
  private final boolean hasDate;
  private final boolean hasTime;
  private final boolean hasFraction;

  private TimePrinter(List<Column> columns) {
    List<Part> all = new ArrayList<>();
    columns.forEach(column -> addParts(column, all));
    parts = all.toArray(Part[]::new);
    hasDate = columns.stream().anyMatch(column -> column.field.isOfDate());
    hasTime = columns.stream().anyMatch(column -> column.field.shift >= Field.HOUR.shift);
    hasFraction = columns.stream().anyMatch(column -> column.field.shift > Field.SECOND.shift);
  }

  /** Returns null if a valid pattern has unusual letters. */
  static @Nullable TimePrinter of(String pattern) {
    List<Column> columns = new ArrayList<>();
    for (TimeElement element : TimeElement.of(pattern)) {
      if (element.letter() == TimeElement.LITERAL) {
        Column last = columns.isEmpty() ? new Column(Field.NONE, _ -> "") : columns.removeLast();
        columns.add(new Column(last.field, value -> last.texts.apply(value) + element.text()));
        continue;
      }
      List<Column> more = columns(element);
      if (more.isEmpty()) {
        return null;
      }
      columns.addAll(more);
    }
    return new TimePrinter(columns);
  }

  private static List<Column> columns(TimeElement element) {
    int count = element.count();
    return switch (element.letter()) {
      case 'y' ->
          count > 4
              ? List.of()
              : List.of(digits(Field.CENTURY, count == 2 ? 0 : 2), digits(Field.YEAR, 2));
      case 'M', 'L', 'Q', 'q' -> named(Field.MONTH, ChronoField.MONTH_OF_YEAR, element);
      case 'd' -> named(Field.DAY, ChronoField.DAY_OF_MONTH, element);
      case 'E' -> named(Field.WEEKDAY, ChronoField.DAY_OF_WEEK, element);
      case 'H', 'h', 'K', 'k', 'a' -> named(Field.HOUR, ChronoField.HOUR_OF_DAY, element);
      case 'm' -> named(Field.MINUTE, ChronoField.MINUTE_OF_HOUR, element);
      case 's' -> named(Field.SECOND, ChronoField.SECOND_OF_MINUTE, element);
      case 'S' ->
          List.of(
              digits(Field.HUNDREDTHS, count),
              digits(Field.TEN_THOUSANDTHS, count - 2),
              digits(Field.MILLIONTHS, count - 4),
              new Column(Field.NONE, _ -> "0".repeat(Math.max(0, count - 6))));
      default -> List.of();
    };
  }

  /** The first so many of two digits. */
  private static Column digits(Field field, int count) {
    return new Column(
        field, value -> Integer.toString(100 + value).substring(1, 1 + Math.clamp(count, 0, 2)));
  }

  private static List<Column> named(Field field, ChronoField source, TimeElement element) {
    DateTimeFormatter formatter = DateTimeFormatter.ofPattern(element.text(), Locale.US);
    long least = source.range().getMinimum();
    return List.of(
        new Column(field, value -> formatter.format(SAMPLE.with(source, least + value))));
  }

  private static void addParts(Column column, List<Part> parts) {
    int size = column.field.size;
    byte[][] texts = new byte[size][];
    int longest = 0;
    for (int value = 0; value < size; value++) {
      texts[value] = column.texts.apply(value).getBytes(UTF_8);
      longest = Math.max(longest, texts[value].length);
    }
    for (int from = 0; from < longest; from += Utf8.LONGEST_SHORT) {
      long[] table = new long[Integer.highestOneBit(2 * size - 1)];
      for (int value = 0; value < size; value++) {
        int length = Math.clamp(texts[value].length - from, 0, Utf8.LONGEST_SHORT);
        table[value] = (long) length << LENGTH_SHIFT;
        for (int k = 0; k < length; k++) {
          table[value] |= (texts[value][from + k] & 0xFFL) << (k * Byte.SIZE);
        }
      }
      parts.add(new Part(column.field.shift, table));
    }
  }

  /** Whether it can write the clock times of any zone at an instant. */
  static boolean covers(long instant) {
    return instant >= FIRST + Times.DAY && instant < END - Times.DAY;
  }

  void print(long local, Slots out, int i) {
    long day = Times.day(local);
    long fields = (hasDate ? ofDate(day) : 0) | (hasTime ? ofTime(local - day * Times.DAY) : 0);
    int start = out.reserve((long) parts.length * Utf8.LONGEST_SHORT);
    byte[] bytes = out.bytes;
    int at = start;
    for (Part part : parts) {
      long text = part.table[(int) (fields >>> part.shift) & (part.table.length - 1)];
      Utf8.setWord(bytes, at, text);
      at += (int) (text >>> LENGTH_SHIFT);
    }
    out.byteCount = at;
    out.setRange(i, start, at);
  }

  private static long ofDate(long day) {
    int year = (int) Calendar.year(day);
    return (year / 100) << Field.CENTURY.shift
        | (year % 100) << Field.YEAR.shift
        | (Calendar.month(day) - 1) << Field.MONTH.shift
        | (Calendar.dayOfMonth(day) - 1) << Field.DAY.shift
        | Calendar.weekday(day) << Field.WEEKDAY.shift;
  }

  private long ofTime(long time) {
    int seconds = (int) (time / Times.SECOND);
    long fields =
        (long) (seconds / 3600) << Field.HOUR.shift
            | (long) (seconds / 60 % 60) << Field.MINUTE.shift
            | (long) (seconds % 60) << Field.SECOND.shift;
    int micros = (int) (time - seconds * Times.SECOND);
    return !hasFraction
        ? fields
        : fields
            | (long) (micros / 10_000) << Field.HUNDREDTHS.shift
            | (long) (micros / 100 % 100) << Field.TEN_THOUSANDTHS.shift
            | (long) (micros % 100) << Field.MILLIONTHS.shift;
  }
}
