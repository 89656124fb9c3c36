package dev.sluice.formats.input;

import dev.sluice.DataException;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.csv.CsvSource;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.Reading;
import dev.sluice.internal.Fields;
import dev.sluice.internal.type.TypeNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Matches the columns of many files by name, and gives each the type that holds it in all. */
final class TableSchema {
  private final List<Part> parts;
  private final List<String> names = new ArrayList<>();
  private final Map<String, List<Integer>> byFoldedName = new HashMap<>();
  private final Map<Integer, Integer> partitionColumns = new HashMap<>();
  private final Schema schema;

  TableSchema(List<Part> parts, List<Field> partitions, ReadOptions options) {
    this.parts = parts;
    checkHeaders();
    for (Part part : parts) {
      part.setTableColumns(match(part.schema().getFields()));
    }
    int[] folderColumns = match(partitions);
    shareCellTypes(options);
    List<Field> fields = mergeFields();
    for (int i = 0; i < folderColumns.length; i++) {
      int column = folderColumns[i];
      Field folder = partitions.get(i);
      if (column == fields.size()) {
        partitionColumns.put(column, i);
        fields.add(folder);
      } else if (parts.stream().anyMatch(part -> part.leavesToFolder(column, folder.getName()))) {
        // A file that holds the column itself gives its own values.
        partitionColumns.put(column, i);
        fields.set(column, mergeWithFolder(fields.get(column), folder));
      }
    }
    schema = new Schema(fields, commonMetadata());
    parts.forEach(this::checkFits);
  }

  /** Else the rows of a file without a header would be NULL in every named column. */
  private void checkHeaders() {
    Map<Boolean, Part> byHeader = new HashMap<>();
    for (Part part : parts) {
      if (part.text() instanceof CsvSource csv && !csv.schema().getFields().isEmpty()) {
        byHeader.putIfAbsent(csv.style().header(), part);
      }
    }
    Part with = byHeader.get(true);
    Part without = byHeader.get(false);
    if (with != null && without != null) {
      throw new DataException(
          "%s seems to have a header, but %s none; say --header if all files have one, or --no-header if none has"
              .formatted(with.name(), without.name()));
    }
  }

  private static Field mergeWithFolder(Field stored, Field folder) {
    Field merged = Widening.merge(stored, folder);
    if (!Widening.converts(folder, merged)) {
      throw new DataException(
          "some files have %s, but the folders of the others give %s; set one type with --type"
              .formatted(stored, folder));
    }
    return merged;
  }

  Schema schema() {
    return schema;
  }

  /** The index among the partition columns of a column of the table, or -1. */
  int partitionColumn(int column) {
    return partitionColumns.getOrDefault(column, -1);
  }

  /** As in steps, the exact name wins, then one that differs in letter case or outer spaces. */
  private int[] match(List<Field> fields) {
    int[] columns = new int[fields.size()];
    BitSet taken = new BitSet();
    for (int i = 0; i < columns.length; i++) {
      columns[i] = claim(name(fields.get(i)), true, taken);
    }
    for (int i = 0; i < columns.length; i++) {
      String name = name(fields.get(i));
      columns[i] = columns[i] >= 0 ? columns[i] : claim(name, false, taken);
      if (columns[i] < 0) {
        columns[i] = names.size();
        taken.set(names.size());
        similar(name).add(names.size());
        names.add(name);
      }
    }
    return columns;
  }

  private static String name(Field field) {
    return Objects.requireNonNullElse(field.getName(), "");
  }

  private List<Integer> similar(String name) {
    return byFoldedName.computeIfAbsent(
        name.strip().toLowerCase(Locale.ROOT), _ -> new ArrayList<>());
  }

  private int claim(String name, boolean exactly, BitSet taken) {
    for (int column : similar(name)) {
      if (!taken.get(column) && (!exactly || names.get(column).equals(name))) {
        taken.set(column);
        return column;
      }
    }
    return -1;
  }

  /** The cells of all CSV files count together, as if they stood in one. */
  private void shareCellTypes(ReadOptions options) {
    List<ColumnProfile> shared = names.stream().map(_ -> new ColumnProfile()).toList();
    for (Part part : parts) {
      if (part.text() instanceof CsvSource csv) {
        for (int column = 0; column < csv.profiles().size(); column++) {
          shared.get(part.tableColumns()[column]).add(csv.profiles().get(column));
        }
      }
    }
    List<Reading> readings = ColumnProfile.readings(shared, options);
    for (Part part : parts) {
      if (part.text() instanceof CsvSource csv) {
        csv.adopt(
            IntStream.of(part.tableColumns()).mapToObj(shared::get).toList(),
            IntStream.of(part.tableColumns()).mapToObj(readings::get).toList());
      }
    }
  }

  private List<Field> mergeFields() {
    List<Field> fields = new ArrayList<>();
    int[] holders = new int[names.size()];
    BitSet inCsv = new BitSet();
    for (Part part : parts) {
      for (int own = 0; own < part.tableColumns().length; own++) {
        int column = part.tableColumns()[own];
        if (holders[column]++ == 0) {
          fields.add(part.evidence(own));
        } else {
          fields.set(column, Widening.merge(fields.get(column), part.evidence(own)));
        }
        inCsv.set(column, inCsv.get(column) || part.text() instanceof CsvSource);
      }
    }
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      if (inCsv.get(column) && field.getType() instanceof ArrowType.Null) {
        fields.set(column, Field.nullable(field.getName(), ArrowType.Utf8.INSTANCE));
      } else if (holders[column] < parts.size()) {
        fields.set(column, Widening.nullable(field));
      }
    }
    return fields;
  }

  private Map<String, String> commonMetadata() {
    Map<String, String> metadata = new HashMap<>(parts.getFirst().schema().getCustomMetadata());
    parts.forEach(
        part -> metadata.entrySet().retainAll(part.schema().getCustomMetadata().entrySet()));
    return metadata;
  }

  /** Text can be read again as another type; stored values cannot. */
  private void checkFits(Part part) {
    List<Field> misfits = part.text() == null ? part.misfits(schema) : List.of();
    if (misfits.isEmpty()) {
      return;
    }
    Field own = part.schema().findField(misfits.getFirst().getName());
    int column = part.tableColumns()[part.schema().getFields().indexOf(own)];
    for (Part other : parts) {
      int theirs = other.ownColumn(column);
      if (theirs >= 0
          && !Widening.converts(other.evidence(theirs), own)
          && !Widening.isSame(other.evidence(theirs), own)) {
        throw new DataException(
            "the files disagree on the type of column "
                + Fields.name(own)
                + ": "
                + part.name()
                + " has "
                + typeBeside(own, other.evidence(theirs))
                + ", but "
                + other.name()
                + " has "
                + typeBeside(other.evidence(theirs), own)
                + (other.text() == null ? "" : "; --type sets another for a text file"));
      }
    }
    throw new DataException(
        part.name() + " has " + own + ", which fits no type of the other files");
  }

  /** Types with one plain name, such as times in two units, are told apart in Arrow's words. */
  private static String typeBeside(Field field, Field other) {
    var names = new TypeNames(new MapDictionaryProvider());
    return names.of(field).equals(names.of(other)) ? field.toString() : names.of(field);
  }
}
