package dev.sluice.cli;

import dev.sluice.formats.ColumnTypes;
import dev.sluice.formats.Format;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.ReadOptions.DateOrder;
import dev.sluice.formats.Source;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** The options that say how to read inputs. */
record ReadFlags(Arguments arguments, Streams streams, BufferAllocator allocator) {
  private static final int MAX_THREADS = 1024;

  static final List<String> FORMATS =
      Stream.concat(Choices.names(Format.class).stream(), Stream.of("delta")).toList();

  private static final Flag FROM =
      Flag.valued("from", "FORMAT", String.join(" ", FORMATS)).offering(FORMATS);
  private static final Flag SEPARATOR =
      Flag.valued("separator", "CHAR", "Between a CSV's cells: a character, or tab");
  private static final Flag QUOTE =
      Flag.valued("quote", "CHAR", "Around a CSV's cells: a character, or none");
  private static final Flag HEADER = Flag.toggle("header", "A CSV's first row names its columns");
  private static final Flag NO_HEADER = Flag.toggle("no-header", "A CSV's first row is data");
  private static final Flag SKIP_LINES =
      Flag.valued("skip-lines", "N", "Lines above a CSV's first row");
  private static final Flag ENCODING =
      Flag.valued("encoding", "NAME", "Such as windows-1252 (default UTF-8)");
  private static final Flag NULL =
      Flag.valued("null", "TEXT", "A cell that means NULL in every column").repeatable();
  private static final Flag TYPE =
      Flag.valued(
              "type",
              "COLUMN=TYPE",
              "text, int, double, decimal(P,S), boolean, date, time, timestamp")
          .repeatable();
  private static final Flag DATE_ORDER =
      Flag.valued("date-order", "ORDER", "dmy or mdy, for dates such as 03/04/2024")
          .offering(Choices.names(DateOrder.class));
  private static final Flag DECIMAL_MARK =
      Flag.valued("decimal-mark", "CHAR", "A point or a comma");
  static final Flag THREADS = Flag.valued("threads", "N", "Default: one for each core");

  static final Usage.Section SECTION =
      new Usage.Section(
          "Reading (what is not given is worked out from the file)",
          List.of(
              FROM,
              SEPARATOR,
              QUOTE,
              HEADER,
              NO_HEADER,
              SKIP_LINES,
              ENCODING,
              NULL,
              TYPE,
              DATE_ORDER,
              DECIMAL_MARK,
              THREADS));

  /**
   * Opens the command's operands as one table.
   *
   * @param keyColumns of key files, which {@code --type} may name too
   */
  Source open(List<String> keyColumns) throws IOException {
    if (arguments.operands().isEmpty()) {
      throw new UsageException(
          "no input. Name a file, a folder or a glob, or - for standard input");
    }
    if (arguments.has(HEADER) && arguments.has(NO_HEADER)) {
      throw new UsageException(HEADER + " cannot go with " + NO_HEADER);
    }
    ReadOptions.Builder options = cellOptions();
    arguments.value(SEPARATOR).ifPresent(text -> options.separator(character(SEPARATOR, text)));
    arguments.value(QUOTE).ifPresent(text -> options.quote(quote(text)));
    arguments.integer(SKIP_LINES, 0, 1_000_000).ifPresent(options::skipLines);
    if (arguments.has(HEADER) || arguments.has(NO_HEADER)) {
      options.header(arguments.has(HEADER));
    }
    if (namesDelta()) {
      if (arguments.operands().size() > 1) {
        throw new UsageException("a Delta table can be read only by itself");
      }
      String folder = arguments.operands().getFirst();
      if (!DeltaPaths.isTable(folder)) {
        throw new NoSuchFileException(folder, null, "no Delta table is there");
      }
    }
    Inputs inputs =
        inputs(options)
            .format(namesDelta() ? null : arguments.value(FROM).map(Choices::format).orElse(null))
            .keyColumns(keyColumns);
    try {
      Source source = inputs.open(arguments.operands());
      if (arguments.has(NULL) && !source.isText()) {
        streams.err().note(NULL + " changes no value that is stored as Parquet, Arrow or Delta");
      }
      return source;
    } catch (NoSuchFileException e) {
      throw withAdvice(e);
    }
  }

  /** A word that was meant for an option has become an input. */
  private IOException withAdvice(NoSuchFileException missing) {
    String word = String.valueOf(missing.getFile());
    String advice;
    if (word.matches("[^/]*[<>=][^/]*")) {
      advice = "A condition goes after -w, in quotes: -w 'age > 18'";
    } else if (arguments.operands().indexOf(word) > 0) {
      advice =
          "It was taken for one more input: an output goes after -o, and a value with spaces in quotes";
    } else {
      return missing;
    }
    return new IOException(missing.getMessage() + ". " + advice, missing);
  }

  /** Opens key files. Their cells are spelled like the input's, but their layout is their own. */
  Inputs references() {
    return inputs(cellOptions());
  }

  private boolean namesDelta() {
    return arguments.value(FROM).filter(DeltaPaths::namesDelta).isPresent();
  }

  int threads() {
    return threads(arguments);
  }

  static int threads(Arguments arguments) {
    return arguments
        .integer(THREADS, 1, MAX_THREADS)
        .orElse(Runtime.getRuntime().availableProcessors());
  }

  private Inputs inputs(ReadOptions.Builder options) {
    return new Inputs(allocator)
        .options(options.build())
        .threads(threads())
        .standardInput(streams.in())
        .deltaReader(path -> DeltaPaths.open(path, StepFlags.zone(arguments), allocator));
  }

  private ReadOptions.Builder cellOptions() {
    ReadOptions.Builder options = ReadOptions.builder().nulls(arguments.all(NULL));
    arguments.value(ENCODING).ifPresent(name -> options.encoding(charset(name)));
    arguments
        .value(DATE_ORDER)
        .ifPresent(order -> options.dateOrder(Choices.of(DateOrder.class, "date order", order)));
    arguments.value(DECIMAL_MARK).ifPresent(mark -> options.decimalMark(decimalMark(mark)));
    for (String assignment : arguments.all(TYPE)) {
      int equals = assignment.lastIndexOf('=');
      if (equals < 1) {
        throw new UsageException(
            TYPE + " takes COLUMN=TYPE, as in zip=text, not '" + assignment + "'");
      }
      options.type(
          assignment.substring(0, equals), ColumnTypes.parse(assignment.substring(equals + 1)));
    }
    return options;
  }

  private static char character(Flag flag, String text) {
    String spelled = text.equals("\\t") || text.equalsIgnoreCase("tab") ? "\t" : text;
    if (spelled.length() != 1 || spelled.equals("\n") || spelled.equals("\r")) {
      throw new UsageException(flag + " takes one character, not '" + text + "'");
    }
    return spelled.charAt(0);
  }

  private static char quote(String text) {
    return text.equalsIgnoreCase("none") ? ReadOptions.NO_QUOTE : character(QUOTE, text);
  }

  private static char decimalMark(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case ".", "point" -> '.';
      case ",", "comma" -> ',';
      default -> throw new UsageException(DECIMAL_MARK + " takes . or , but not '" + text + "'");
    };
  }

  private static Charset charset(String name) {
    Charset charset = Charset.forName(name, null);
    if (charset == null) {
      throw new UsageException(
          "unknown encoding '" + name + "'. Common ones are windows-1252, latin1 and utf-16le");
    }
    return charset;
  }
}
