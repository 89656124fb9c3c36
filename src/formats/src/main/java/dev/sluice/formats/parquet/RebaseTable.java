package dev.sluice.formats.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What Spark adds to an old timestamp in one zone. It writes by tables that it fixed years ago, and
 * in some forty zones today's rules differ, so the build copies those tables from Spark's jar.
 */
final class RebaseTable {
  private static final Map<String, RebaseTable> BY_ZONE = readAll();

  /** The seconds from which each shift holds. */
  private long[] starts = {};

  private long[] shifts = {};

  /** Null for a zone that Spark has no table for, such as a plain offset. */
  static @Nullable RebaseTable of(String zone) {
    return BY_ZONE.get(zone);
  }

  /** False before the year 1. */
  boolean covers(long second) {
    return second >= starts[0];
  }

  long shiftAt(long second) {
    int found = Arrays.binarySearch(starts, second);
    return shifts[found < 0 ? -found - 2 : found];
  }

  private static Map<String, RebaseTable> readAll() {
    Map<String, RebaseTable> tables = new HashMap<>();
    try (InputStream in =
            RebaseTable.class.getResourceAsStream("julian-gregorian-rebase-micros.json");
        JsonParser json = new JsonFactory().createParser(in)) {
      json.nextToken();
      while (json.nextToken() == JsonToken.START_OBJECT) {
        RebaseTable table = new RebaseTable();
        for (String key; (key = json.nextFieldName()) != null; ) {
          switch (key) {
            case "tz" -> tables.put(json.nextTextValue(), table);
            case "switches" -> table.starts = readNumbers(json);
            default -> table.shifts = readNumbers(json);
          }
        }
      }
      return tables;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long[] readNumbers(JsonParser json) throws IOException {
    LongStream.Builder numbers = LongStream.builder();
    json.nextToken();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      numbers.add(json.getLongValue());
    }
    return numbers.build().toArray();
  }
}
