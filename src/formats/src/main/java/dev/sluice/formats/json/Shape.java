package dev.sluice.formats.json;

import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.NumberProfile;
import dev.sluice.formats.text.NumberText;
import dev.sluice.formats.text.Reading;
import dev.sluice.internal.text.TimeReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** What the values at one place have in common, from which their type follows. Shapes add up. */
final class Shape {
  private static final int BOOLEAN = 1;
  private static final int NUMBER = 2;
  private static final int TIME = 4;
  private static final int OBJECT = 8;
  private static final int ARRAY = 16;
  private static final int TEXT = 32;

  private final NumberProfile numbers = new NumberProfile();
  private final ColumnProfile times = new ColumnProfile();
  private final Map<String, Shape> members = new LinkedHashMap<>();
  private @Nullable Shape elements;
  private int kinds;

  /** A string such as "NaN" is a number among numbers, since JSON has no other way to write it. */
  private boolean quotedNumbers;

  /** The shapes of the columns of some records, by name. */
  static Map<String, Shape> ofColumns(Records records) {
    Shape all = new Shape();
    all.addMembers(records.root(), records.bytes());
    return all.members;
  }

  static void addAll(Map<String, Shape> total, Map<String, Shape> later) {
    later.forEach((key, shape) -> total.computeIfAbsent(key, _ -> new Shape()).add(shape));
  }

  /** Whether the values are text, whatever others follow. */
  boolean isText() {
    return kinds == TEXT || Integer.bitCount(kinds) > 1;
  }

  /** Whether the values are text only because they are of several kinds. */
  boolean isMixed() {
    return Integer.bitCount((kinds & TIME) == 0 ? kinds : (kinds & ~TIME) | TEXT) > 1;
  }

  void add(Cells cells, byte[] bytes) {
    NumberText number = new NumberText();
    TimeReader time = new TimeReader();
    for (int cell = 0; cell < cells.count(); cell++) {
      int start = cells.start(cell);
      if (start == Cells.MISSING) {
        continue;
      }
      switch (bytes[start]) {
        case 'n' -> {}
        case 't', 'f' -> kinds |= BOOLEAN;
        case '{' -> kinds |= OBJECT;
        case '[' -> kinds |= ARRAY;
        case '"' -> {
          if ((kinds & TEXT) == 0) {
            addString(bytes, start, number, time);
          }
        }
        default -> {
          if (number.read(bytes, start, Text.wordEnd(bytes, start))) {
            kinds |= NUMBER;
            numbers.add(number);
          } else {
            kinds |= TEXT;
          }
        }
      }
    }
    kinds |= cells.opaque ? TEXT : 0;
    if (kinds == OBJECT) {
      addMembers(cells, bytes);
    } else if (kinds == ARRAY) {
      elements().add(cells.elements(), bytes);
    }
    settle();
  }

  private void addString(byte[] bytes, int start, NumberText number, TimeReader time) {
    Content content = Content.of(bytes, start);
    if (content.isNotFinite() && number.read(content.bytes(), content.from(), content.to())) {
      quotedNumbers = true;
      numbers.add(number);
    } else if (time.read(content.bytes(), content.from(), content.to())) {
      kinds |= TIME;
      times.add(content.bytes(), content.from(), content.to(), number, time);
    } else {
      kinds |= TEXT;
    }
  }

  private void addMembers(Cells objects, byte[] bytes) {
    objects.members.forEach(
        (key, cells) -> members.computeIfAbsent(key, _ -> new Shape()).add(cells, bytes));
  }

  /** Counts values that come after these. */
  void add(Shape later) {
    kinds |= later.kinds;
    quotedNumbers |= later.quotedNumbers;
    numbers.add(later.numbers);
    times.add(later.times);
    addAll(members, later.members);
    if (later.elements != null) {
      elements().add(later.elements);
    }
    settle();
  }

  private void settle() {
    kinds |= members.size() > Records.MAX_MEMBERS ? TEXT : 0;
    if (isText()) {
      members.clear();
      elements = null;
    }
  }

  private Shape elements() {
    if (elements == null) {
      elements = new Shape();
    }
    return elements;
  }

  /** The column that these values make. */
  JsonColumn column(String name, ReadOptions options) {
    List<JsonColumn> children = new ArrayList<>();
    Reading reading = Reading.TEXT;
    if (kinds == TIME && !quotedNumbers) {
      reading = ColumnProfile.readings(List.of(times), options).getFirst();
    } else if (kinds == NUMBER) {
      reading = plain(numbers.type());
    } else if (quotedNumbers) {
      reading = Reading.TEXT;
    } else if (kinds == OBJECT && !members.isEmpty()) {
      members.forEach((key, shape) -> children.add(shape.column(key, options)));
      reading = plain(ArrowType.Struct.INSTANCE);
    } else if (kinds == ARRAY) {
      children.add((elements == null ? new Shape() : elements).column("item", options));
      reading = plain(ArrowType.List.INSTANCE);
    } else if (kinds == BOOLEAN || kinds == 0) {
      reading = plain(kinds == 0 ? ArrowType.Null.INSTANCE : ArrowType.Bool.INSTANCE);
    }
    List<Field> fields = children.stream().map(JsonColumn::field).toList();
    return new JsonColumn(
        new Field(name, FieldType.nullable(reading.type()), fields), reading, children);
  }

  /** The column that these values make when its field is given. They still tell a date's order. */
  JsonColumn column(Field given, ReadOptions options) {
    List<JsonColumn> children = new ArrayList<>();
    for (Field child : given.getChildren()) {
      Shape shape =
          given.getType() instanceof ArrowType.List ? elements : members.get(child.getName());
      children.add((shape == null ? new Shape() : shape).column(child, options));
    }
    Reading dates = ColumnProfile.readings(List.of(times), options).getFirst();
    return new JsonColumn(
        given, new Reading(given.getType(), null, dates.dateOrder(), true, null), children);
  }

  private static Reading plain(ArrowType type) {
    return new Reading(type, null, null, false, null);
  }
}
