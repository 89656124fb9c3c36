package dev.sluice.formats;

import dev.sluice.DataException;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.input.ManyFiles;
import dev.sluice.formats.input.Member;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Opens files, folders and globs as one table.
 *
 * {@snippet :
 * try (ArrowReader reader = new Inputs(allocator).reader("orders/*.csv.gz")) {
 *   while (reader.loadNextBatch()) {
 *     System.out.println(reader.getVectorSchemaRoot().getRowCount());
 *   }
 * }
 * }
 */
public final class Inputs {
  private static final String STANDARD_INPUT = "-";

  private final BufferAllocator allocator;
  private @Nullable Format format;
  private ReadOptions options = ReadOptions.DEFAULTS;
  private Workforce workforce = Workforce.everyCore();
  private List<String> keyColumns = List.of();
  private InputStream standardInput = System.in;
  private Storage storage = Storage.anywhere();
  private DeltaReader deltaReader =
      path -> {
        throw new InvalidOptionException(path + " is a Delta table; open it with sluice-delta");
      };

  /** Opens Delta tables, which this module only recognises. */
  public interface DeltaReader {
    /** The rows of the table in a folder. */
    Source open(String path) throws IOException;
  }

  /** Reads from {@link Storage#anywhere} with the default options. */
  public Inputs(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** Sets the format of all files. With null, each file's extension names its format. */
  public Inputs format(@Nullable Format format) {
    this.format = format;
    return this;
  }

  /** Sets how text is read. */
  public Inputs options(ReadOptions options) {
    this.options = options;
    return this;
  }

  /** Sets how many threads read keys. The default is one for each core. */
  public Inputs threads(int count) {
    this.workforce = new Workforce(count);
    return this;
  }

  /** Names the columns of key files, whose types in the options need not apply to an input. */
  public Inputs keyColumns(List<String> names) {
    this.keyColumns = List.copyOf(names);
    return this;
  }

  /** Sets what the input {@code -} reads. It is CSV unless a format is set. */
  public Inputs standardInput(InputStream stream) {
    this.standardInput = stream;
    return this;
  }

  /** Sets where paths lead. */
  public Inputs storage(Storage storage) {
    this.storage = storage;
    return this;
  }

  /** Sets what opens an input that is a Delta table. */
  public Inputs deltaReader(DeltaReader reader) {
    this.deltaReader = reader;
    return this;
  }

  /** See {@link #open(List)}. */
  public Source open(String... inputs) throws IOException {
    return open(List.of(inputs));
  }

  /**
   * Opens inputs as one table. Files follow in the order given, and within a folder or glob by
   * path. Their columns are matched by name, and folders such as {@code year=2024} add columns.
   */
  public Source open(List<String> inputs) throws IOException {
    Source source = list(inputs, /* csvByDefault= */ false).open(options);
    try {
      checkGivenTypes(source);
      return source;
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }

  /** Inputs that have been found, and so can be opened more than once even if one is a pipe. */
  private interface Listing {
    Source open(ReadOptions options) throws IOException;
  }

  private Listing list(List<String> inputs, boolean csvByDefault) throws IOException {
    if (inputs.isEmpty() || inputs.indexOf(STANDARD_INPUT) != inputs.lastIndexOf(STANDARD_INPUT)) {
      throw new InvalidOptionException("give at least one input, and standard input only once");
    }
    if (inputs.size() == 1 && FileList.isDeltaTable(storage, inputs.getFirst())) {
      return _ -> deltaReader.open(inputs.getFirst());
    }
    FileList files = new FileList(storage, format != null);
    List<Member> members = new ArrayList<>();
    for (String input : inputs) {
      for (InputFile file :
          input.equals(STANDARD_INPUT)
              ? List.of(InputFile.spooled("standard input", standardInput))
              : files.expand(input)) {
        members.add(new Member(file, formatOf(file, csvByDefault), options, allocator));
      }
    }
    return given ->
        open(
            members.stream()
                .map(member -> new Member(member.file(), member.format(), given, allocator))
                .toList(),
            files.notes(),
            given);
  }

  private Source open(List<Member> members, List<String> notes, ReadOptions given)
      throws IOException {
    Source source = ManyFiles.open(members, notes, given, allocator);
    if (source.schema().getFields().isEmpty() && members.getFirst().format().isDelimited()) {
      source.close();
      throw new DataException(
          members.getFirst().file().name() + " is empty: it has no header and no rows");
    }
    return source;
  }

  private Format formatOf(InputFile file, boolean csvByDefault) {
    if (format != null) {
      return format;
    }
    boolean isPipe = file.knownSize() < 0;
    return isPipe || csvByDefault
        ? Format.ofPath(file.name()).orElse(Format.CSV)
        : Format.require(file.name(), "--from");
  }

  /** A type that would change nothing is a mistake. */
  private void checkGivenTypes(Source source) throws IOException {
    for (Field given : options.types().values()) {
      String name = given.getName();
      if (keyColumns.stream().anyMatch(key -> key.strip().equalsIgnoreCase(name.strip()))) {
        continue;
      }
      if (source.mayGainColumns() && !new ColumnNames(source.schema()).has(name)) {
        source.infer(workforce);
      }
      Field found = columnToType(source, name);
      if (!source.isText() && !found.getType().equals(given.getType())) {
        throw new InvalidOptionException(
            "--type: column "
                + Spelling.quote(name)
                + " has a stored type, and only CSV and JSON can be given one; a SQL step can CAST it");
      }
    }
  }

  private static Field columnToType(Source source, String name) {
    ColumnNames names = new ColumnNames(Fields.decoded(source.schema(), source.dictionaries()));
    try {
      return names.field(names.indexOf(name, -1));
    } catch (InvalidStepException e) {
      throw new InvalidOptionException("--type: " + e.reason());
    }
  }

  /** Opens inputs as {@link #open(List)} does. Text is first read through once, for its types. */
  public ArrowReader reader(String... inputs) throws IOException {
    return SourceReader.of(open(inputs), allocator);
  }

  /**
   * Reads the keys of a key step. A file whose extension names no format, such as {@code ids.txt},
   * is CSV. One of a single column is a list without a header, unless its first line is the key's
   * name. Types in the options for columns that the input lacks are ignored.
   *
   * @throws DataException if a key is repeated and that is not allowed
   */
  public KeySet keys(String input, List<String> columns, boolean allowDuplicates)
      throws IOException {
    Listing listing = list(List.of(input), /* csvByDefault= */ true);
    try (Source asFound = listing.open(options);
        Source asList =
            isList(asFound, columns)
                ? listing.open(options.toBuilder().header(false).columnNames(columns).build())
                : null) {
      return new KeyFile(input, asList != null ? asList : asFound)
          .read(columns, allowDuplicates, workforce, allocator);
    }
  }

  private boolean isList(Source source, List<String> columns) {
    return columns.size() == 1
        && source.schema().getFields().size() == 1
        && source.keepsText(0)
        && !Boolean.TRUE.equals(options.header())
        && !new ColumnNames(source.schema()).has(columns.getFirst());
  }
}
