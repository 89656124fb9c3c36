package dev.sluice.cli;

import dev.sluice.formats.Format;
import dev.sluice.formats.Output;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that say what to write, and where. One output at most takes standard output. */
record OutputFlags(Arguments arguments, Streams streams) {
  static final Flag OUTPUT =
      Flag.valued("output", "FILE", "Write the kept rows here; the extension names the format")
          .or('o');
  static final Flag TO =
      Flag.valued("to", "FORMAT", "The format, whatever the extension; or delta")
          .offering(ReadFlags.FORMATS);
  static final Flag PARTITION_BY =
      Flag.valued("partition-by", "A,B", "With --to delta: a folder for each value of these");
  static final Flag SELECT =
      Flag.valued("select", "A,B", "Write only these columns, in this order").repeatable();
  static final Flag COUNT = Flag.toggle("count", "Print the number of kept rows, not the rows");
  static final Flag REJECTED =
      Flag.valued("rejected", "FILE", "Write the removed rows, each with its _failed_step");
  static final Flag WATERFALL =
      Flag.valued("waterfall", "FILE.json", "Write the counts of each step");
  static final Flag REPORT =
      Flag.valued("report", "FILE.html", "Write a page that shows why rows were removed");
  static final Flag QUIET = Flag.toggle("quiet", "Draw no waterfall and no progress").or('q');

  static final Usage.Section SECTION =
      new Usage.Section(
          "Writing (a FILE of - is standard output)",
          List.of(OUTPUT, TO, PARTITION_BY, SELECT, COUNT, REJECTED, WATERFALL, REPORT, QUIET));

  private static final String STANDARD_OUTPUT = "/dev/stdout";
  private static final List<Flag> DESTINATIONS = List.of(OUTPUT, REJECTED, WATERFALL, REPORT);

  OutputFlags {
    List<Flag> claims = claimsOnStandardOutput(arguments);
    if (claims.size() > 1) {
      throw new UsageException(
          claims.get(0) + " and " + claims.get(1) + " cannot both write to standard output");
    }
  }

  private static List<Flag> claimsOnStandardOutput(Arguments arguments) {
    var claims = new ArrayList<Flag>();
    for (Flag flag : DESTINATIONS) {
      if (arguments.path(flag).filter(Streams.DASH::equals).isPresent()) {
        claims.add(flag);
      }
    }
    if (arguments.has(COUNT)) {
      claims.add(COUNT);
    }
    return claims;
  }

  /** Whether the kept rows are shown as a table instead of being written. */
  boolean showsTable() {
    return rowsGoToStandardOutputByDefault() && streams.outText().isScreen() && !arguments.has(TO);
  }

  /** Rows that are written to the screen would run into a progress bar. */
  boolean showsProgress() {
    boolean rowsOnScreen = streams.outText().isScreen() && writesRowsToStandardOutput();
    return !arguments.has(QUIET) && !rowsOnScreen;
  }

  private boolean writesRowsToStandardOutput() {
    return Stream.of(kept(), rejected())
        .flatMap(Optional::stream)
        .anyMatch(out -> out.path().isEmpty());
  }

  /** Where the kept rows go, if anywhere. */
  Optional<Output> kept() {
    Optional<String> path =
        rowsGoToStandardOutputByDefault() && !showsTable()
            ? Optional.of(Streams.DASH)
            : arguments.path(OUTPUT);
    if (arguments.has(PARTITION_BY) && !path.filter(this::isDelta).isPresent()) {
      throw new UsageException(PARTITION_BY + " needs --to delta and -o FOLDER");
    }
    List<String> partitions = arguments.value(PARTITION_BY).map(NameList::split).orElse(List.of());
    return path.map(
        file -> isDelta(file) ? DeltaPaths.output(file, partitions) : output(file, format()));
  }

  Optional<Output> rejected() {
    return arguments
        .path(REJECTED)
        .map(
            file ->
                Format.ofPath(file).isPresent()
                    ? output(file, null)
                    : isDelta(file) ? DeltaPaths.output(file, List.of()) : output(file, format()));
  }

  private boolean isDelta(String path) {
    return arguments
        .value(TO)
        .map(DeltaPaths::namesDelta)
        .orElseGet(() -> DeltaPaths.isTable(path));
  }

  /** The columns to write; none for all. A name that holds a comma goes in quotes or backticks. */
  List<String> selected() {
    var columns = new ArrayList<String>();
    for (String list : arguments.all(SELECT)) {
      columns.addAll(NameList.split(list));
    }
    return columns;
  }

  /** The files that options name. */
  List<String> files() {
    return files(DESTINATIONS);
  }

  /** The files that are written without the job knowing their paths, as by {@code >> in.csv}. */
  List<String> filesBesideTheJob() {
    List<String> files = files(List.of(WATERFALL, REPORT));
    if (writesRowsToStandardOutput() && Files.isRegularFile(Path.of(STANDARD_OUTPUT))) {
      files.add(STANDARD_OUTPUT);
    }
    return files;
  }

  private List<String> files(List<Flag> flags) {
    var files = new ArrayList<String>();
    flags.forEach(flag -> files.addAll(arguments.all(flag)));
    files.removeIf(Streams.DASH::equals);
    return files;
  }

  /** Starts the file that an option names, or returns null if the option is not given. */
  @Nullable OutputFile create(Flag flag) throws IOException {
    Optional<String> path = arguments.path(flag);
    if (path.isEmpty()) {
      return null;
    }
    Format.checkCompression(path.get(), /* gzips= */ false);
    return path.get().equals(Streams.DASH)
        ? OutputFile.held(streams.out())
        : Storage.anywhere().create(path.get());
  }

  private boolean rowsGoToStandardOutputByDefault() {
    return !arguments.has(OUTPUT) && claimsOnStandardOutput(arguments).isEmpty();
  }

  private @Nullable Format format() {
    return arguments.value(TO).map(Choices::format).orElse(null);
  }

  private Output output(String path, @Nullable Format format) {
    if (!path.equals(Streams.DASH)) {
      return Output.file(path, format);
    }
    if (format != null && !format.isText() && streams.outText().isScreen()) {
      throw new UsageException("this format is binary, and would garble the terminal. Add -o FILE");
    }
    return Output.stream(streams.out(), format == null ? Format.CSV : format);
  }
}
