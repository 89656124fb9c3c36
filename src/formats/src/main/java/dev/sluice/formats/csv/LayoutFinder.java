package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.csv.Sample.Row;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.TextBlocks;
import dev.sluice.formats.text.TextInput;
import dev.sluice.internal.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out a file's separator, title lines and header from its start. */
final class LayoutFinder {
  private static final int FIRST_READ_BYTES = 32 << 10;

  /** Enough rows to tell a title from a header, even where they are long. */
  private static final int WANTED_ROWS = 8;

  /** Tabs and semicolons come first, as they are seldom in cells by chance and commas often are. */
  static final char[] SEPARATORS = {'\t', ';', ',', '|'};

  private static final Pattern SEPARATOR_LINE = Pattern.compile("sep=[^\\r\\n][\\r\\n]");

  private final String name;
  private final ReadOptions options;
  private final char usualSeparator;
  private final List<String> notes = new ArrayList<>();
  private byte[] start = new byte[0];
  private boolean whole;
  private int skippedLines;

  private LayoutFinder(String name, ReadOptions options, char usualSeparator) {
    this.name = name;
    this.options = options;
    this.usualSeparator = usualSeparator;
  }

  /** Finds the layout, with {@code usualSeparator} unless the options or the file show another. */
  static Layout find(InputFile file, ReadOptions options, char usualSeparator) throws IOException {
    LayoutFinder finder = new LayoutFinder(file.name(), options, usualSeparator);
    try (TextInput input = TextInput.open(file, options.encoding(), false)) {
      Sample sample;
      do {
        finder.readMore(input);
        sample = finder.sample();
      } while (sample.rows().size() < WANTED_ROWS
          && !sample.isMostlyBlank()
          && !finder.whole
          && finder.start.length
              < TextBlocks.MAX_RECORD_BYTES / (sample.rows().isEmpty() ? 1 : 16));
      return finder.layout(sample);
    }
  }

  private void readMore(TextInput input) throws IOException {
    int length = start.length;
    start = Arrays.copyOf(start, Math.max(FIRST_READ_BYTES, 2 * length));
    length += input.readNBytes(start, length, start.length - length);
    whole = length < start.length;
    start = Arrays.copyOf(start, length);
  }

  private Sample sample() {
    Character separator = options.separator();
    skippedLines = Objects.requireNonNullElse(options.skipLines(), 0);
    String text = textFromLine(skippedLines);
    // Excel reads the separator from a first line such as "sep=;".
    if (!options.autoLoader() && SEPARATOR_LINE.matcher(text).lookingAt()) {
      separator = separator != null ? separator : named(text.charAt(4));
      text = textFromLine(++skippedLines);
    }
    if (separator != null || options.autoLoader()) {
      return sample(text, Objects.requireNonNullElse(separator, usualSeparator));
    }
    Sample best = null;
    for (char candidate : SEPARATORS) {
      if (candidate != options.quote() && text.indexOf(candidate) >= 0) {
        best = better(best, sample(text, candidate));
      }
    }
    if (best != null) {
      return best;
    }
    Sample usual = sample(text, usualSeparator);
    boolean splitsNumbers =
        usual.rows().stream().anyMatch(row -> row.width() > 1) && usual.isColumnOfDecimalCommas();
    return splitsNumbers ? sample(text, ';') : usual;
  }

  private @Nullable Sample better(@Nullable Sample best, Sample next) {
    if (next.rows().isEmpty() || next.rows().get(tableStart(next)).width() < 2) {
      return best;
    }
    if (best == null || next.usualRows() > best.usualRows()) {
      return next;
    }
    boolean widerThanCommas =
        best.dialect().separator() == ',' && next.usualWidth() > best.usualWidth();
    return next.usualRows() == best.usualRows() && widerThanCommas ? next : best;
  }

  private char named(char separator) {
    if (separator == options.quote() || !isStructural(separator)) {
      throw new DataException(
          name + ": its sep= line must name an ASCII character other than the quote");
    }
    return separator;
  }

  private Sample sample(String text, char separator) {
    char quote = options.quote();
    if (separator == quote || !isStructural(separator) || !isStructural(quote)) {
      throw new InvalidOptionException(
          "the separator and the quote must be two different ASCII characters, and no line break");
    }
    Dialect dialect = new Dialect(separator, quote, false);
    Sample sample = new Sample(text, whole, dialect, !options.autoLoader());
    if (options.autoLoader() || separator == ' ' || !sample.looksPadded(tableStart(sample))) {
      return sample;
    }
    return new Sample(text, whole, dialect.withPadding(true), true);
  }

  private static boolean isStructural(char character) {
    return character < 0x80 && character != '\n' && character != '\r';
  }

  private int tableStart(Sample sample) {
    boolean searches =
        options.skipLines() == null
            && !options.autoLoader()
            && !Objects.equals(options.header(), false);
    return searches ? sample.tableStart() : 0;
  }

  /** Read between commas, JSON gives nonsense, or errors whose advice leads astray. */
  private void refuseJson(Sample sample) {
    boolean isGuessed = options.separator() == null && options.header() == null;
    if (isGuessed
        && !options.autoLoader()
        && (sample.dialect().separator() == ',' || sample.fault() != null)
        && Pattern.compile("[\\s\\[]*+\\{\\s*+\"").matcher(textFromLine(0)).lookingAt()) {
      throw new DataException(
          name + ": it looks like JSON, not CSV; name it .json, or say --from json");
    }
  }

  private Layout layout(Sample sample) {
    refuseJson(sample);
    if (sample.rows().isEmpty()) {
      if (sample.isMostlyBlank()) {
        throw new DataException(
            name
                + ": it starts with more than the limit of "
                + Sample.MAX_BLANK_ROWS
                + " blank rows; --skip-lines starts below them");
      }
      if (sample.fault() != null || !whole) {
        // Where the text was cut, a quote may only seem open.
        boolean isCertain = whole || CsvRows.TOO_WIDE.equals(sample.fault());
        throw new DataException(
            name
                + ", line "
                + (skippedLines + 1)
                + ": "
                + (isCertain ? sample.fault() : TextBlock.TOO_LONG));
      }
      List<String> names = distinct(options.columnNames());
      return new Layout(sample.dialect(), names, List.of(), true, 0, start.length, 0, List.of());
    }
    int first = tableStart(sample);
    Row row = sample.rows().get(first);
    if (first > 0) {
      notes.add(
          name
              + ": the header is on line "
              + (skippedLines + row.line() + 1)
              + ", and what stands above it was left out; --skip-lines sets another");
    }
    Boolean given = options.header();
    boolean header =
        given != null ? given : options.autoLoader() || first > 0 || sample.isHeader(first);
    if (given == null && !header) {
      notes.add(
          name
              + ": the first row looks like data, so the columns are named column0, column1 and so on; if it is a header, say --header");
    }
    // Without a header, blank rows at the top are rows of NULLs like any others.
    int lines = skippedLines + (header ? row.nextLine() : first > 0 ? row.line() : 0);
    int rowStart = offsetOfLine(skippedLines + row.line());
    checkEncoding(row, rowStart, Math.max(rowStart, offsetOfLine(lines)));
    List<String> names = new ArrayList<>(header ? row.cells() : options.columnNames());
    while (!header && options.columnNames().isEmpty() && names.size() < row.width()) {
      names.add("");
    }
    int width = names.size();
    int spareCells = 0;
    if (header && !options.autoLoader()) {
      // A title put before a saved file leaves its byte-order mark in the first name.
      names.replaceAll(column -> column.replace("\uFEFF", "").strip());
      while (width > 1
          && names.get(width - 1).isEmpty()
          && sample.spareCells(first + 1, width - 1) > 0) {
        width--;
      }
      // One ragged row is no habit of the file.
      int habitual = sample.usualRows() > 1 ? sample.spareCells(first + 1, width) : 0;
      spareCells = Math.max(habitual, names.size() - width);
    }
    List<String> all = distinct(names);
    return new Layout(
        sample.dialect(),
        all.subList(0, width),
        all.subList(width, all.size()),
        header,
        spareCells,
        offsetOfLine(lines),
        lines,
        notes);
  }

  /** UTF-16 without a byte-order mark would pass as UTF-8 with a NUL beside each letter. */
  private void checkEncoding(Row row, int from, int to) {
    byte[] decoded = new String(start, from, to - from, UTF_8).getBytes(UTF_8);
    boolean hasNul = from < to && row.cells().getFirst().indexOf(0) >= 0;
    if (hasNul || !Arrays.equals(start, from, to, decoded, 0, decoded.length)) {
      throw new DataException(
          name + ", line " + (skippedLines + row.line() + 1) + ": " + TextBlock.NOT_UTF_8);
    }
  }

  /** Numbers the columns that have no name, and the later ones that repeat a name. */
  private List<String> distinct(List<String> given) {
    Set<String> reserved = new HashSet<>(given);
    Set<String> used = new HashSet<>(options.autoLoader() ? Set.of(ReadOptions.RESCUED) : Set.of());
    Map<String, Integer> suffixes = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String original : given) {
      String base =
          original.isEmpty() ? (options.autoLoader() ? "_c" : "column") + names.size() : original;
      String unique = base;
      while (used.contains(unique) || (!unique.equals(original) && reserved.contains(unique))) {
        unique = base + "_" + suffixes.merge(base, 1, Integer::sum);
      }
      if (!original.isEmpty() && !unique.equals(original)) {
        notes.add(
            name
                + ": the header repeats "
                + Spelling.quote(base)
                + ", so the next is named "
                + Spelling.quote(unique));
      }
      used.add(unique);
      names.add(unique);
    }
    return names;
  }

  private String textFromLine(int line) {
    int offset = offsetOfLine(line);
    return new String(start, offset, start.length - offset, UTF_8);
  }

  private int offsetOfLine(int line) {
    int offset = 0;
    for (int seen = 0; seen < line && offset < start.length; offset++) {
      boolean beforeLineFeed = offset + 1 < start.length && start[offset + 1] == '\n';
      seen += start[offset] == '\n' || (start[offset] == '\r' && !beforeLineFeed) ? 1 : 0;
    }
    return offset;
  }
}
