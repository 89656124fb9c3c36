package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.ReadOptions.DateOrder;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.text.TimeReader;
import dev.sluice.internal.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** What a column's cells have in common, from which its type follows. Profiles add up. */
public final class ColumnProfile {
  private static final int NUMBER = 1;
  private static final int TIME = 2;
  private static final int BOOLEAN = 4;
  private static final int WORD = 8;

  private final NumberProfile withPoint = new NumberProfile();
  private final NumberProfile withComma = new NumberProfile();
  private final TimeProfile times = new TimeProfile();
  private int kinds;
  private boolean allPlain = true;
  private boolean betweenCommas;

  /** The cell that made text of a column that had held other values. */
  private @Nullable String spoiler;

  /** Counts a cell. The readers are the caller's, so that many profiles can share them. */
  public void add(byte[] bytes, int start, int end, NumberText number, TimeReader time) {
    int from = Words.trimStart(bytes, start, end);
    int to = Words.trimEnd(bytes, from, end);
    if (from == to || isText() || Words.MISSING.contains(bytes, from, to)) {
      return;
    }
    boolean heldValues = kinds != 0;
    if (number.read(bytes, from, to) && number.isInteger()) {
      kinds |= NUMBER;
      withPoint.add(number);
      withComma.add(number);
    } else if (addNumber(bytes, from, to, number)) {
      kinds |= NUMBER;
    } else if (time.read(bytes, from, to)) {
      kinds |= TIME;
      times.add(time);
    } else if (Words.TRUE.contains(bytes, from, to) || Words.FALSE.contains(bytes, from, to)) {
      kinds |= BOOLEAN;
    } else {
      kinds |= WORD;
    }
    if (heldValues && isText()) {
      spoiler = quote(bytes, from, to);
    }
  }

  private boolean addNumber(byte[] bytes, int from, int to, NumberText number) {
    boolean plain = number.read(bytes, from, to);
    boolean point = plain || number.read(bytes, from, to, '.');
    if (point) {
      withPoint.add(number);
    } else {
      withPoint.addText();
    }
    boolean comma = !(point && withComma.hasText()) && number.read(bytes, from, to, ',');
    if (comma) {
      withComma.add(number);
    } else {
      withComma.addText();
    }
    allPlain &= plain;
    return point || comma;
  }

  /** Counts a cell that is text whatever it holds. */
  public void addText() {
    kinds |= WORD;
  }

  /** Records that commas separate the cells, which makes a decimal comma far less likely. */
  public void setBetweenCommas() {
    betweenCommas = true;
  }

  /** Counts the cells of a profile that come after this one's. */
  public void add(ColumnProfile later) {
    if (spoiler == null && !isText()) {
      spoiler = later.spoiler;
    }
    kinds |= later.kinds;
    allPlain &= later.allPlain;
    betweenCommas |= later.betweenCommas;
    withPoint.add(later.withPoint);
    withComma.add(later.withComma);
    times.add(later.times);
  }

  /** Whether the column is text whatever else it holds. */
  public boolean isText() {
    return kinds == WORD
        || Integer.bitCount(kinds) > 1
        || (kinds == NUMBER && withPoint.hasText() && withComma.hasText());
  }

  /** Whether the column has held nothing but empty cells and words such as NA. */
  public boolean isBlank() {
    return kinds == 0;
  }

  /** Whether the column holds numbers, dates, times or booleans, and nothing else. */
  public boolean isTyped() {
    return !isBlank() && !isText();
  }

  /**
   * How to read a table's columns. Where a column could be read in two ways, as 03/04/2024 or 1,234
   * can, the options decide, or else the other columns if they agree.
   */
  public static List<Reading> readings(List<ColumnProfile> columns, ReadOptions options) {
    Set<Character> marks = new HashSet<>();
    Set<DateOrder> orders = new HashSet<>();
    for (ColumnProfile column : columns) {
      Character mark = column.provenMark();
      DateOrder order = column.kinds == TIME ? column.times.order() : null;
      if (mark != null) {
        marks.add(mark);
      }
      if (order != null) {
        orders.add(order);
      }
    }
    List<Reading> readings = new ArrayList<>();
    for (ColumnProfile column : columns) {
      readings.add(column.reading(options, only(marks), only(orders)));
    }
    return readings;
  }

  /**
   * Whether other columns decide how this one is read, so that checking its own cells does not
   * prove a guess. Between commas they can cast doubt on 1.234, but never change it.
   */
  public boolean leansOnOthers(ReadOptions options) {
    if (!isTyped()) {
      return false;
    }
    if (kinds == TIME) {
      return options.dateOrder() == null && times.orderMatters() && times.order() == null;
    }
    return kinds == NUMBER
        && options.decimalMark() == null
        && !(betweenCommas && allPlain)
        && !numbers('.').equals(numbers(','));
  }

  private static <T> @Nullable T only(Set<T> values) {
    return values.size() == 1 ? values.iterator().next() : null;
  }

  private @Nullable Character provenMark() {
    if (kinds != NUMBER || withPoint.hasText() == withComma.hasText()) {
      return null;
    }
    if (withComma.hasText()) {
      return withPoint.hasFraction() || withPoint.hasGroups() ? '.' : null;
    }
    return withComma.hasFraction() ? ',' : null;
  }

  private Reading reading(
      ReadOptions options, @Nullable Character likelyMark, @Nullable DateOrder likelyOrder) {
    Character mark = options.decimalMark() != null ? options.decimalMark() : likelyMark;
    DateOrder givenOrder = options.dateOrder();
    if (!isTyped()) {
      String remark = spoiler == null ? null : "is text, because it holds " + spoiler;
      return new Reading(ArrowType.Utf8.INSTANCE, mark, givenOrder, false, remark);
    }
    return switch (kinds) {
      case NUMBER -> {
        Reading reading = numbers(mark);
        // Between commas, another column's "1,2" may be a list, which is too little to make 1.250
        // a thousand times as much.
        boolean doubtful =
            betweenCommas
                && allPlain
                && options.decimalMark() == null
                && reading.decimalMark() != null;
        yield doubtful ? unknownMark(withPoint) : reading;
      }
      case TIME -> times(givenOrder, likelyOrder);
      default -> Reading.of(ArrowType.Bool.INSTANCE);
    };
  }

  private Reading numbers(@Nullable Character likelyMark) {
    // Points or spaces alone also group the digits of addresses and telephone numbers.
    boolean hasOnlyGroups =
        withComma.hasGroups() && !withComma.hasText() && !withComma.hasFraction();
    Character mark = provenMark() != null ? provenMark() : likelyMark;
    boolean comma = mark != null && mark == ',' && !withComma.hasText();
    if (comma && (withComma.hasFraction() || withComma.hasGroups())) {
      return new Reading(withComma.type(), ',', null, false, "was read with a decimal comma");
    }
    if (withPoint.hasText() || (hasOnlyGroups && !allPlain && !withPoint.hasFraction())) {
      return Reading.TEXT;
    }
    if (allPlain) {
      return Reading.of(withPoint.type());
    }
    if (mark == null && withComma.hasFraction() && withPoint.hasGroups()) {
      return unknownMark(withComma);
    }
    return new Reading(withPoint.type(), '.', null, false, null);
  }

  private static Reading unknownMark(NumberProfile fractions) {
    String remark = "has marks that may stand for thousands or decimals; say with --decimal-mark";
    return new Reading(fractions.type(), Reading.UNKNOWN_MARK, null, false, remark);
  }

  private Reading times(@Nullable DateOrder givenOrder, @Nullable DateOrder likelyOrder) {
    DateOrder order = givenOrder;
    String remark = times.hasShortYears() ? "has two-digit years, read as 1969 to 2068" : null;
    if (order == null && times.orderMatters()) {
      order = times.order() != null ? times.order() : likelyOrder;
      if (order == null) {
        remark = "has dates that may start with the day or the month; say with --date-order";
      } else if (times.order() == null) {
        remark = "was read in the date order of the other columns; --date-order sets another";
      }
    }
    return new Reading(times.type(), null, order, false, remark);
  }

  /** A cell for a message: in quotes, and cut short if it is long. */
  public static String quote(byte[] bytes, int from, int to) {
    return Spelling.quote(new String(bytes, from, to - from, UTF_8));
  }
}
