package dev.sluice.formats.csv;

import dev.sluice.formats.Chunk;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.TextStyle;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.csv.CsvChunk.Contents;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.Reading;
import dev.sluice.formats.text.ValueParser;
import dev.sluice.internal.ColumnNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A CSV or TSV file. Its types are guessed from its first block, until it is read in full. */
public final class CsvSource implements Source {
  private final InputFile file;
  private final ReadOptions options;
  private final char usualSeparator;
  private final BufferAllocator allocator;
  private Layout layout;
  private final Map<Integer, ArrowType> givenTypes = new HashMap<>();
  private final Findings findings = new Findings();
  private List<ColumnProfile> profiles = List.of();
  private List<CsvColumn> columns = List.of();
  private Schema schema = new Schema(List.of());
  private boolean seenAll;

  /**
   * Reads the start of a file.
   *
   * @param usualSeparator a comma or a tab, for when neither the options nor the file show another
   */
  public CsvSource(
      InputFile file, ReadOptions options, char usualSeparator, BufferAllocator allocator)
      throws IOException {
    this.file = file;
    this.options = options;
    this.usualSeparator = usualSeparator;
    this.allocator = allocator;
    layout = LayoutFinder.find(file, options, usualSeparator);
    findGivenTypes();
    boolean needsCells =
        options.inferTypes() || !givenTypes.isEmpty() || !layout.unused().isEmpty();
    if (needsCells && !layout.names().isEmpty()) {
      survey(new Workforce(1), false);
    } else {
      profiles = blankProfiles();
      seenAll = true;
      adoptOwnProfiles();
    }
  }

  private void findGivenTypes() {
    if (options.types().isEmpty()) {
      return;
    }
    ColumnNames names =
        new ColumnNames(
            new Schema(
                layout.names().stream()
                    .map(name -> Field.nullable(name, ArrowType.Utf8.INSTANCE))
                    .toList()));
    options
        .types()
        .forEach(
            (name, field) -> {
              if (names.has(name)) {
                givenTypes.put(names.indexOf(name, -1), field.getType());
              }
            });
  }

  private List<ColumnProfile> blankProfiles() {
    List<ColumnProfile> blank = new ArrayList<>();
    while (blank.size() < layout.names().size()) {
      blank.add(new ColumnProfile());
      if (layout.dialect().separator() == ',') {
        blank.getLast().setBetweenCommas();
      }
    }
    return blank;
  }

  /** What the cells seen so far hold, by column. */
  public List<ColumnProfile> profiles() {
    return profiles;
  }

  private void adoptOwnProfiles() {
    adopt(profiles, ColumnProfile.readings(profiles, options));
  }

  /** Types the columns from profiles that include this file's own, as other files' cells do. */
  public void adopt(List<ColumnProfile> shared, List<Reading> readings) {
    List<CsvColumn> typed = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (String name : layout.names()) {
      int index = typed.size();
      ArrowType given = givenTypes.get(index);
      Reading reading = readings.get(index);
      reading = given != null ? reading.as(given) : options.inferTypes() ? reading : Reading.TEXT;
      boolean open = !reading.isText() || shared.get(index).isBlank();
      boolean guessed = open && !seenAll && given == null && options.inferTypes();
      boolean wantsValues =
          given != null ? !reading.isText() && !options.autoLoader() : options.inferTypes();
      boolean needsSurvey = wantsValues && !seenAll && shared.get(index).leansOnOthers(options);
      typed.add(new CsvColumn(index, name, reading, guessed || needsSurvey, needsSurvey));
      if (given != null && !reading.isText()) {
        ValueParser _ = new ValueParser(name, reading);
      }
    }
    if (options.autoLoader()) {
      typed.add(new CsvColumn(typed.size(), ReadOptions.RESCUED, Reading.TEXT, false, false));
    }
    for (CsvColumn column : typed) {
      fields.add(column.field());
    }
    columns = typed;
    schema = new Schema(fields);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<String> paths() {
    return List.of(file.name());
  }

  @Override
  public long size() {
    return file.knownSize();
  }

  @Override
  public Scan scan(boolean last) throws IOException {
    return layout.names().isEmpty() ? () -> null : scanCells(last);
  }

  private CsvScan scanCells(boolean last) throws IOException {
    return new CsvScan(file, last, layout, options, columns, findings, allocator);
  }

  @Override
  public boolean isText() {
    return true;
  }

  @Override
  public boolean isTypeGuessed(int column) {
    return columns.get(column).guessed();
  }

  @Override
  public boolean isBlank(int column) {
    return seenAll
        && options.inferTypes()
        && column < profiles.size()
        && profiles.get(column).isBlank()
        && !givenTypes.containsKey(column);
  }

  @Override
  public boolean mayGainColumns() {
    return !seenAll && !layout.unused().isEmpty();
  }

  @Override
  public void infer(Workforce workforce) throws IOException {
    if (!seenAll) {
      survey(workforce, true);
    }
  }

  /** Types the columns from the first block, or from the whole file. */
  private void survey(Workforce workforce, boolean whole) throws IOException {
    Survey survey = new Survey(whole);
    workforce.run(scanCells(false), survey);
    if (survey.fillsUnusedColumn) {
      layout = layout.withAllColumns();
      survey(workforce, whole);
    } else {
      profiles = survey.total;
      seenAll = survey.ended;
      adoptOwnProfiles();
    }
  }

  /** Profiles every cell that could still change a type. */
  private final class Survey implements Workforce.Work<Contents> {
    private final List<ColumnProfile> total = blankProfiles();
    private final boolean[] isText = new boolean[total.size()];
    private final boolean whole;
    private boolean ended;
    private boolean fillsUnusedColumn;

    Survey(boolean whole) {
      this.whole = whole;
      for (int column = 0; column < profiles.size(); column++) {
        isText[column] = profiles.get(column).isText();
        // The first block is profiled again, which changes nothing.
        total.get(column).add(profiles.get(column));
      }
    }

    @Override
    public Contents process(Chunk chunk) {
      return ((CsvChunk) chunk).contents(isText);
    }

    @Override
    public boolean accept(Contents contents) {
      for (int column = 0; column < isText.length; column++) {
        total.get(column).add(contents.profiles().get(column));
      }
      ended = contents.isLast();
      fillsUnusedColumn = contents.fillsUnusedColumn();
      return whole && !ended;
    }
  }

  @Override
  public boolean keepsText(int column) {
    return true;
  }

  /** A TSV's tabs go with its format, and are not passed on to a CSV. */
  @Override
  public TextStyle style() {
    char separator = layout.dialect().separator();
    return new TextStyle(
        separator == usualSeparator || separator == '"' ? ',' : separator, layout.header());
  }

  @Override
  public List<String> notes(List<Integer> tested) {
    List<String> notes = new ArrayList<>(layout.notes());
    notes.addAll(findings.notesOnFile(file.name()));
    for (int column : tested) {
      notes.addAll(findings.notesOn(columns.get(column)));
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
