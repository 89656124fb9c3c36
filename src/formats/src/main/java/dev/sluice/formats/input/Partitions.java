package dev.sluice.formats.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.storage.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns that folders such as {@code year=2024} give the files in them. */
public final class Partitions {
  /** What stands for NULL in a folder's name. */
  public static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  private Partitions() {}

  static Map<String, String> of(InputFile file) {
    return of(file.name());
  }

  /** The names and values in a file's path. */
  public static Map<String, String> of(String path) {
    Map<String, String> values = new LinkedHashMap<>();
    String[] parts = path.split("/", -1);
    for (int i = 0; i < parts.length - 1; i++) {
      int equals = parts[i].indexOf('=');
      if (equals > 0) {
        values.put(
            unescape(parts[i].substring(0, equals)), unescape(parts[i].substring(equals + 1)));
      }
    }
    return values;
  }

  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?![0-9A-Fa-f]{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** A row for each file. The values are read as CSV, so that the same rules give their types. */
  static VectorSchemaRoot table(
      List<Member> members, ReadOptions options, BufferAllocator allocator) throws IOException {
    List<Map<String, String>> rows = members.stream().map(member -> of(member.file())).toList();
    Set<String> names = new LinkedHashSet<>();
    rows.forEach(row -> names.addAll(row.keySet()));
    if (names.isEmpty()) {
      return VectorSchemaRoot.create(new Schema(List.of()), allocator);
    }
    InputFile csv =
        InputFile.spooled("the partition folders", new ByteArrayInputStream(csv(names, rows)));
    List<String> columnNames = new ArrayList<>(names);
    columnNames.add("");
    ReadOptions plain =
        options.toBuilder()
            .separator(',')
            .quote('"')
            .header(false)
            .columnNames(columnNames)
            .skipLines(0)
            .encoding(UTF_8)
            .autoLoader(false)
            .build();
    try (Source source = Format.CSV.open(csv, plain, allocator)) {
      Workforce workforce = new Workforce(1);
      source.infer(workforce);
      VectorSchemaRoot table =
          VectorSchemaRoot.create(
              new Schema(source.schema().getFields().subList(0, names.size())), allocator);
      try {
        workforce.forEachBatch(
            source,
            IntStream.range(0, names.size()).boxed().toList(),
            batch -> append(batch, table));
        return table;
      } catch (IOException | RuntimeException e) {
        table.close();
        throw e;
      }
    }
  }

  private static void append(Batch batch, VectorSchemaRoot table) {
    int start = table.getRowCount();
    for (int column = 0; column < table.getFieldVectors().size(); column++) {
      FieldVector target = table.getVector(column);
      for (int row = 0; row < batch.rowCount(); row++) {
        target.copyFromSafe(row, start + row, batch.rows().getVector(column));
      }
    }
    table.setRowCount(start + batch.rowCount());
  }

  /** Each row ends in one more cell, so that none is blank. */
  private static byte[] csv(Set<String> names, List<Map<String, String>> rows) throws IOException {
    StringWriter text = new StringWriter();
    try (CsvWriter writer =
        CsvWriter.builder().quoteStrategy(QuoteStrategies.NON_EMPTY).build(text)) {
      for (Map<String, String> row : rows) {
        List<String> cells = new ArrayList<>();
        for (String name : names) {
          String value = row.getOrDefault(name, "");
          cells.add(value.equals(NULL_FOLDER) ? "" : value);
        }
        cells.add("end");
        writer.writeRecord(cells);
      }
    }
    return text.toString().getBytes(UTF_8);
  }
}
