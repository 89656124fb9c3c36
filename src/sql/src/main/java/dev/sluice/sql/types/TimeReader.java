package dev.sluice.sql.types;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Zone;
import dev.sluice.sql.types.TimeLayout.Shape;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual texts of a datetime pattern from their bytes, by spelling the pattern out into
 * layouts of fixed width. It leaves every other text, and so every error, to another kernel.
 */
final class TimeReader {
  private static final int MOST_LAYOUTS = 512;

  private static final TimeLayout[] NO_LAYOUTS = {};

  private final TimeLayout[][] byLength = new TimeLayout[TimeLayout.LONGEST + 1][];

  private TimeReader(List<Shape> shapes, boolean anyCase) {
    Arrays.fill(byLength, NO_LAYOUTS);
    for (Shape shape : shapes) {
      int length = shape.text().length();
      if (length <= TimeLayout.LONGEST) {
        TimeLayout[] layouts = Arrays.copyOf(byLength[length], byLength[length].length + 1);
        layouts[layouts.length - 1] = new TimeLayout(shape, anyCase);
        byLength[length] = layouts;
      }
    }
  }

  /** For a valid pattern. One with unusual letters reads nothing. */
  static TimeReader of(String pattern) {
    return new TimeReader(shapes(pattern), true);
  }

  /** For the ISO forms that a cast takes. */
  static TimeReader ofCasts() {
    List<Shape> shapes = new ArrayList<>(shapes("yyyy-MM-dd"));
    for (String time :
        List.of("HH:mm:ss", "HH:mm:ss.SSSSSS", "HH:mm:ssXXX", "HH:mm:ss.SSSSSSXXX")) {
      shapes.addAll(shapes("yyyy-MM-dd ".concat(time)));
      shapes.addAll(shapes("yyyy-MM-dd'T'".concat(time)));
    }
    return new TimeReader(shapes, false);
  }

  private static List<Shape> shapes(String pattern) {
    List<TimeElement> elements = TimeElement.of(pattern);
    List<Shape> shapes = isPlain(elements) ? List.of(Shape.literal("")) : List.of();
    for (TimeElement element : elements) {
      List<Shape> longer = new ArrayList<>();
      List<Shape> spellings = spellings(element);
      for (Shape shape : shapes) {
        for (Shape next : spellings) {
          longer.add(shape.then(next));
        }
      }
      shapes = longer.size() > MOST_LAYOUTS ? List.of() : longer;
    }
    return shapes;
  }

  /** Whether no field comes twice, and it is clear where each ends. */
  private static boolean isPlain(List<TimeElement> elements) {
    String seen = "";
    TimeElement previous = new TimeElement(TimeElement.LITERAL, "");
    for (TimeElement element : elements) {
      char field = element.letter() == 'h' ? 'H' : element.letter();
      if ((field != TimeElement.LITERAL && seen.indexOf(field) >= 0)
          || "XZ".indexOf(previous.letter()) >= 0
          || (isNumber(previous) && isNumber(element) && (varies(previous) || varies(element)))) {
        return false;
      }
      seen = seen.concat(String.valueOf(field)).concat(String.valueOf(element.letter()));
      previous = element;
    }
    return seen.contains("h") == seen.contains("a");
  }

  private static boolean isNumber(TimeElement element) {
    return "ydHhmsS".indexOf(element.letter()) >= 0
        || (element.letter() == 'M' && element.count() <= 2);
  }

  private static boolean varies(TimeElement number) {
    return number.letter() == 'S' || number.count() % 2 == 1;
  }

  private static List<Shape> spellings(TimeElement element) {
    char letter = element.letter();
    int count = element.count();
    if (letter == 'M' && count > 2) {
      return monthNames(count == 3 ? TextStyle.SHORT : TextStyle.FULL);
    }
    return switch (letter) {
      case TimeElement.LITERAL ->
          isWordOrSigns(element.text()) ? List.of(Shape.literal(element.text())) : List.of();
      case 'y' ->
          count > 4
              ? List.of()
              : List.of(
                  Shape.digits(TimeLayout.CENTURY, count == 2 ? 0 : 2).then(Shape.digits('y', 2)));
      case 'M', 'd', 'H', 'h', 'm', 's' -> widths(letter, count, 2);
      case 'S' -> widths(letter, 1, count);
      case 'a' -> List.of(Shape.literal("AM"), Shape.literal("PM").meaning(0, 12, 0));
      case 'X', 'Z' -> count > 3 ? List.of() : offsets(letter == 'X', count);
      default -> List.of();
    };
  }

  private static boolean isWordOrSigns(String literal) {
    return literal.chars().allMatch(c -> c <= Byte.MAX_VALUE && !Character.isDigit(c));
  }

  private static List<Shape> widths(char role, int fewest, int most) {
    List<Shape> shapes = new ArrayList<>();
    for (int count = most; count >= fewest; count--) {
      shapes.add(Shape.digits(role, count));
    }
    return shapes;
  }

  private static List<Shape> monthNames(TextStyle style) {
    return Arrays.stream(Month.values())
        .map(
            month ->
                Shape.literal(month.getDisplayName(style, Locale.US))
                    .meaning(month.getValue(), 0, 0))
        .toList();
  }

  private static List<Shape> offsets(boolean iso, int count) {
    Shape digits =
        Shape.digits(TimeLayout.OFFSET_HOUR, 2)
            .then(Shape.literal(iso && count == 3 ? ":" : ""))
            .then(Shape.digits(TimeLayout.OFFSET_MINUTE, iso && count == 1 ? 0 : 2));
    Shape east = Shape.literal("+").meaning(0, 0, 1).then(digits);
    Shape west = Shape.literal("-").meaning(0, 0, -1).then(digits);
    return iso ? List.of(Shape.literal("Z").meaning(0, 0, 1), east, west) : List.of(east, west);
  }

  /**
   * Reads dates or timestamps, as the type of {@code out} says. Only a TIMESTAMP heeds an offset.
   *
   * @param zone that of a text with no offset
   * @param others reads the texts that have no layout
   */
  void read(Slots[] in, Slots out, Zone zone, Kernel.PerRow others) {
    long[] left = out.marks();
    long anyLeft = 0;
    for (int w = 0; w < out.words(); w++) {
      long present = out.presentWord(w);
      long done = 0;
      // Most columns keep to one layout, so the first that is found is tried on all the slots.
      for (long rest = present; rest != 0; rest &= ~done & (rest - 1)) {
        long slot = Long.lowestOneBit(rest);
        TimeLayout layout = layoutOf(in[0], w, slot);
        if (layout != null) {
          done |=
              read(layout, in[0], w, done == 0 ? layout.fitting(in[0], w, rest) : slot, zone, out);
        }
      }
      left[w] = present & ~done;
      anyLeft |= left[w];
    }
    if (anyLeft != 0) {
      others.applyTo(left, in, out);
    }
  }

  private @Nullable TimeLayout layoutOf(Slots texts, int w, long slot) {
    int length = texts.length(w * Long.SIZE + Long.numberOfTrailingZeros(slot));
    for (TimeLayout layout : length < byLength.length ? byLength[length] : NO_LAYOUTS) {
      if (layout.fitting(texts, w, slot) != 0) {
        return layout;
      }
    }
    return null;
  }

  private static long read(
      TimeLayout layout, Slots texts, int w, long slots, Zone zone, Slots out) {
    long[] values = out.longs;
    boolean date = out.type.is(Type.Kind.DATE);
    boolean instant = out.type.is(Type.Kind.TIMESTAMP);
    // A field that the type has no use for is checked all the same, and counts for nothing.
    long valid = layout.readDates(texts, w, slots, date ? 1 : Times.DAY, values);
    if (layout.hasTime()) {
      valid = layout.addTimes(texts, w, valid, date ? 0 : Times.SECOND, values);
      layout.addFractions(texts, w, date ? 0 : valid, values);
    }
    if (layout.hasOffset()) {
      return layout.subtractOffsets(texts, w, valid, instant ? Times.MINUTE : 0, values);
    }
    boolean shifts = instant && !(zone.isFixed() && zone.toInstant(0) == 0);
    for (long rest = shifts ? valid : 0; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      values[i] = zone.toInstant(values[i]);
    }
    return valid;
  }
}
