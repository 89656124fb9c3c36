package dev.sluice.bench.data;

import static dev.sluice.bench.data.Tables.DATE;
import static dev.sluice.bench.data.Tables.DAY_MICROS;
import static dev.sluice.bench.data.Tables.DOUBLE;
import static dev.sluice.bench.data.Tables.INT32;
import static dev.sluice.bench.data.Tables.INT64;
import static dev.sluice.bench.data.Tables.TEXT;
import static dev.sluice.bench.data.Tables.TIMESTAMP;
import static dev.sluice.bench.data.Tables.listOf;
import static dev.sluice.bench.data.Tables.pick;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Draws the columns of a generated table. Their names are fixed, for conditions to use. Ranges
 * leave room for the conditions' arithmetic, and floats are never ties to round, so that no engine
 * fails or differs.
 */
final class GeneratedColumns {
  private static final int UNIQUE = Integer.MAX_VALUE;
  private static final List<Integer> MOSTLY_UNIQUE =
      List.of(20, 1_000, 100_000, UNIQUE, UNIQUE, UNIQUE);
  private static final List<Integer> FEW = List.of(3, 8, 25, 200);
  private static final List<Integer> MANY = List.of(500, 20_000, UNIQUE, UNIQUE);
  private static final int VOCABULARY = 2_000;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  /** Makes the value that lies at a position between 0 and 1 in a column's range. */
  interface Values {
    Object at(double position, SplittableRandom random);
  }

  /** A column, with the numbers of distinct values that it may be given. */
  record Column(Field field, List<Integer> cardinalities, Values values) {}

  private final SplittableRandom random;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> words;
  private final int firstDay;
  private final int days;

  GeneratedColumns(SplittableRandom random) {
    this.random = random;
    // One table in four has some letters beyond ASCII.
    String vowels = random.nextInt(4) == 0 ? "aeiou".repeat(8) + "éü" : "aeiou";
    words = Stream.generate(() -> inventWord(vowels)).distinct().limit(VOCABULARY).toList();
    firstDay = (int) LocalDate.of(random.nextInt(1995, 2022), 1, 1).toEpochDay();
    days = pick(List.of(400, 1_500, 7_000), random);
  }

  /** Every table has the numbers, times and plain text. The other columns go by {@code turn}. */
  List<Column> draw(long turn) {
    numbers();
    pair("date", DATE, (at, _) -> day(at));
    pair("ts", TIMESTAMP, (at, _) -> firstDay * DAY_MICROS + (long) (at * days * DAY_MICROS));
    for (String name : List.of("flag_a", "flag_b")) {
      double share = random.nextDouble(0.1, 0.9);
      add(name, MinorType.BIT.getType(), List.of(UNIQUE), (at, _) -> at < share);
    }
    plainText();
    if (turn % 2 == 0) {
      formattedText();
    } else {
      nested();
    }
    return columns;
  }

  private void numbers() {
    integers("i8", MinorType.TINYINT.getType(), List.of(10L, 60L));
    integers("i16", MinorType.SMALLINT.getType(), List.of(500L, 15_000L));
    integers("i32", INT32, List.of(1_000L, 100_000L, 10_000_000L));
    integers("i64", INT64, List.of(100_000L, 1_000_000_000L, 1_000_000_000_000L));
    add(
        "delta",
        pick(List.of(INT32, INT64), random),
        MOSTLY_UNIQUE,
        (at, _) -> (long) (at * 20_000) - 8_000);
    double floats = pick(List.of(10.0, 100.0, 1_000.0), random);
    pair("f32", MinorType.FLOAT4.getType(), (at, _) -> (at + 0.001) * floats);
    double doubles = pick(List.of(100.0, 1_000.0, 100_000.0), random);
    pair("f64", DOUBLE, (at, _) -> (at + 0.001) * doubles);
    add("wave", DOUBLE, MOSTLY_UNIQUE, (at, _) -> 2 * at - 1);
    long cents = pick(List.of(100_000L, 10_000_000L), random);
    pair(
        "dec",
        new ArrowType.Decimal(pick(List.of(9, 12, 15, 18), random), 2, 128),
        (at, _) -> (long) (at * cents));
    add("rate", new ArrowType.Decimal(4, 2, 128), List.of(UNIQUE), (at, _) -> (long) (at * 30));
  }

  private void plainText() {
    int codeLength = pick(List.of(2, 5, 10, 18), random);
    add(
        "code",
        TEXT,
        FEW,
        (_, r) -> {
          String code = ascii(phrase(codeLength, "_", r));
          return code.substring(0, Math.min(code.length(), codeLength + r.nextInt(3)));
        });
    add("name", TEXT, MANY, (_, r) -> capitalised(word(r)) + " " + capitalised(word(r)));
    int noteLength = pick(List.of(20, 40, 80, 160), random);
    add(
        "note",
        TEXT,
        MANY,
        (_, r) -> phrase(r.nextInt(noteLength / 2, noteLength * 3 / 2), " ", r));
  }

  private void formattedText() {
    List<String> endings = List.of(".com", ".com", ".com", ".org", ".net", ".io");
    add(
        "email",
        TEXT,
        MANY,
        (_, r) ->
            ascii(
                word(r)
                    + (r.nextBoolean() ? r.nextInt(1000) : "." + word(r))
                    + "@"
                    + words.get(r.nextInt(12))
                    + pick(endings, r)));
    add(
        "padded",
        TEXT,
        FEW,
        (_, r) -> " ".repeat(r.nextInt(3)) + word(r) + " ".repeat(r.nextInt(4)));
    add("digits", TEXT, MANY, (at, _) -> String.valueOf((int) (at * 1_000_000)));
    add("amount_text", TEXT, MANY, (at, r) -> (int) (at * 5_000) + "." + r.nextInt(10, 100));
    add("date_text", TEXT, MANY, (at, _) -> LocalDate.ofEpochDay(day(at)).toString());
    add(
        "ts_text",
        TEXT,
        MANY,
        (at, r) ->
            SECONDS.format(
                LocalDateTime.ofEpochSecond(
                    day(at) * 86_400L + r.nextInt(86_400), 0, ZoneOffset.UTC)));
  }

  private void nested() {
    int most = pick(List.of(3, 6, 12), random);
    columns.add(
        new Column(
            listOf("tags", TEXT),
            MANY,
            (_, r) -> Stream.generate(() -> commonWord(r)).limit(r.nextInt(1, most + 1)).toList()));
    columns.add(
        new Column(
            listOf("scores", INT32),
            MANY,
            (_, r) -> r.ints(r.nextInt(1, most + 1), 0, 1_000).boxed().toList()));
    List<Field> members = List.of(Field.nullable("city", TEXT), Field.nullable("zip", INT32));
    columns.add(
        new Column(
            new Field("address", FieldType.nullable(ArrowType.Struct.INSTANCE), members),
            MANY,
            (at, r) -> List.of(commonWord(r), (int) (at * 100_000))));
    var entry =
        new Field(
            "entries",
            FieldType.notNullable(ArrowType.Struct.INSTANCE),
            List.of(Field.notNullable("key", TEXT), Field.nullable("value", INT32)));
    columns.add(
        new Column(
            new Field("attributes", FieldType.nullable(new ArrowType.Map(false)), List.of(entry)),
            MANY,
            (_, r) ->
                Stream.of("width", "height", "depth", "weight")
                    .filter(_ -> r.nextInt(4) > 0)
                    .map(key -> List.of(key, r.nextInt(1_000)))
                    .toList()));
    add(
        "payload",
        TEXT,
        MANY,
        (at, r) ->
            "{\"id\":"
                + (int) (at * 1_000_000)
                + ",\"kind\":\""
                + commonWord(r)
                + "\",\"user\":{\"name\":\""
                + word(r)
                + "\",\"age\":"
                + r.nextInt(18, 90)
                + "}}");
  }

  private void integers(String stem, ArrowType type, List<Long> limits) {
    long limit = pick(limits, random);
    pair(stem, type, (at, _) -> (long) (at * limit));
  }

  /** Two columns of one type and range, for conditions that hold one against the other. */
  private void pair(String stem, ArrowType type, Values values) {
    add(stem + "_a", type, MOSTLY_UNIQUE, values);
    add(stem + "_b", type, MOSTLY_UNIQUE, values);
  }

  private void add(String name, ArrowType type, List<Integer> cardinalities, Values values) {
    columns.add(new Column(Field.nullable(name, type), cardinalities, values));
  }

  private int day(double position) {
    return firstDay + (int) (position * days);
  }

  private String phrase(int length, String separator, SplittableRandom r) {
    var phrase = new StringJoiner(separator);
    while (phrase.length() < length) {
      phrase.add(word(r));
    }
    return phrase.toString();
  }

  /** As in prose, a few words are frequent and most are rare. */
  private String word(SplittableRandom r) {
    double position = r.nextDouble();
    return words.get((int) (position * position * position * VOCABULARY));
  }

  private String commonWord(SplittableRandom r) {
    return words.get(r.nextInt(1 + r.nextInt(40)));
  }

  private String inventWord(String vowels) {
    String consonants = "bcdfghklmnnprrssttvw";
    var word = new StringBuilder();
    int length = random.nextInt(3, 10);
    for (int i = random.nextInt(2); word.length() < length; i++) {
      String letters = i % 2 == 0 ? consonants : vowels;
      word.append(letters.charAt(random.nextInt(letters.length())));
    }
    return word.toString();
  }

  /** For columns that meet a function which some peer counts in bytes, such as {@code instr}. */
  private static String ascii(String text) {
    return text.replace('é', 'e').replace('ü', 'u');
  }

  private static String capitalised(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }
}
