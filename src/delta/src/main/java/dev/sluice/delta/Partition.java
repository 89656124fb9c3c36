package dev.sluice.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.formats.input.Partitions;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampVector;
import org.jspecify.annotations.Nullable;

/**
 * The values of the partition columns that some rows share.
 *
 * @param values as the log spells them
 */
record Partition(List<@Nullable String> values) {
  static final Partition WHOLE = new Partition(List.of());

  /** Readers take values from the log, so a folder's name may be cut to what file systems allow. */
  private static final int MAX_NAME_PART = 100;

  private static final DateTimeFormatter ZONED = timeFormat("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'");
  private static final DateTimeFormatter LOCAL = timeFormat("uuuu-MM-dd HH:mm:ss.SSSSSS");

  private static DateTimeFormatter timeFormat(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
  }

  /** The partitions among some plain vectors, each with its rows. */
  static Map<Partition, int[]> split(List<FieldVector> columns, int rowCount) {
    List<IntFunction<@Nullable String>> spellers =
        columns.stream().map(Partition::speller).toList();
    Map<Partition, IntStream.Builder> rows = new LinkedHashMap<>();
    for (int row = 0; row < rowCount; row++) {
      @Nullable String[] values = new String[columns.size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = spellers.get(column).apply(row);
        if ("".equals(values[column])) {
          throw new DataException(
              "partition column '%s' holds an empty string, which Delta would turn into NULL"
                  .formatted(columns.get(column).getName()));
        }
      }
      rows.computeIfAbsent(new Partition(Arrays.asList(values)), _ -> IntStream.builder()).add(row);
    }
    Map<Partition, int[]> split = new LinkedHashMap<>();
    rows.forEach((partition, own) -> split.put(partition, own.build().toArray()));
    return split;
  }

  private static IntFunction<@Nullable String> speller(FieldVector column) {
    if (column instanceof TimeStampVector times) {
      DateTimeFormatter format = column instanceof TimeStampMicroTZVector ? ZONED : LOCAL;
      return row ->
          times.isNull(row)
              ? null
              : format.format(Instant.EPOCH.plus(times.get(row), ChronoUnit.MICROS));
    }
    return DisplayText.of(column, null)::get;
  }

  Map<String, @Nullable String> byName(List<String> columns) {
    Map<String, @Nullable String> named = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      named.put(columns.get(i), values.get(i));
    }
    return named;
  }

  /** A relative path that ends in a slash, or is empty. No name or value can lead elsewhere. */
  String folder(List<String> columns) {
    StringBuilder folder = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String value = values.get(i);
      folder.append(escape(columns.get(i))).append('=');
      folder.append(value == null ? Partitions.NULL_FOLDER : escape(value)).append('/');
    }
    return folder.toString();
  }

  private static String escape(String text) {
    String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    return escaped.substring(0, Math.min(escaped.length(), MAX_NAME_PART));
  }
}
