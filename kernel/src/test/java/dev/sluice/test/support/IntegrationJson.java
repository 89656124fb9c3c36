package dev.sluice.test.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Reads the JSON of Arrow's integration tests into {@linkplain Cells cells}. */
public final class IntegrationJson {
  private final JsonNode root;

  public IntegrationJson(Path gzipped) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(gzipped))) {
      root = new ObjectMapper().readTree(in);
    }
  }

  public int batchCount() {
    return root.get("batches").size();
  }

  public List<List<Object>> batch(int index) {
    return columns(root.get("schema").get("fields"), root.get("batches").get(index).get("columns"));
  }

  private List<List<Object>> columns(JsonNode fields, JsonNode columns) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> column(fields.get(i), columns.get(i)))
        .toList();
  }

  private List<Object> column(JsonNode field, JsonNode column) {
    if (!field.has("dictionary")) {
      return plain(field, column);
    }
    JsonNode dictionary =
        root.get("dictionaries")
            .valueStream()
            .filter(each -> each.get("id").equals(field.get("dictionary").get("id")))
            .findFirst()
            .orElseThrow();
    List<Object> values = plain(field, dictionary.get("data").get("columns").get(0));
    return rows(column)
        .mapToObj(row -> isNull(column, row) ? null : values.get(number(column, "DATA", row)))
        .toList();
  }

  private List<Object> plain(JsonNode field, JsonNode column) {
    List<List<Object>> children = columns(field.get("children"), column.get("children"));
    return rows(column)
        .mapToObj(
            row -> isNull(column, row) ? null : cell(field.get("type"), column, children, row))
        .toList();
  }

  private static Object cell(JsonNode type, JsonNode column, List<List<Object>> children, int row) {
    JsonNode data = column.path("DATA").path(row);
    int offset = number(column, "OFFSET", row);
    return switch (type.get("name").asText()) {
      case "null" -> null;
      case "bool" -> data.asBoolean();
      case "floatingpoint" ->
          type.get("precision").asText().equals("SINGLE")
              ? (double) data.floatValue()
              : data.doubleValue();
      case "utf8", "largeutf8" -> data.asText();
      case "binary", "largebinary", "fixedsizebinary" -> bytes(data.asText());
      case "utf8view", "binaryview" ->
          view(type.get("name").asText().equals("utf8view"), column, row);
      case "struct" -> children.stream().map(child -> child.get(row)).toList();
      case "list", "largelist", "map" ->
          children.getFirst().subList(offset, number(column, "OFFSET", row + 1));
      case "listview", "largelistview" ->
          children.getFirst().subList(offset, offset + number(column, "SIZE", row));
      case "fixedsizelist" -> {
        int size = type.get("listSize").asInt();
        yield children.getFirst().subList(row * size, (row + 1) * size);
      }
      case "union" -> {
        int child =
            type.get("typeIds").valueStream().toList().indexOf(column.get("TYPE_ID").get(row));
        yield new Cells.Member(child, children.get(child).get(column.has("OFFSET") ? offset : row));
      }
      case "runendencoded" ->
          children
              .get(1)
              .get(
                  (int)
                      children.get(0).stream()
                          .filter(end -> ((BigInteger) end).intValue() <= row)
                          .count());
      default -> data.isObject() ? interval(data) : new BigInteger(data.asText());
    };
  }

  private static Object view(boolean text, JsonNode column, int row) {
    JsonNode view = column.get("VIEWS").get(row);
    if (view.has("INLINED")) {
      return text ? view.get("INLINED").asText() : bytes(view.get("INLINED").asText());
    }
    String buffer =
        column.get("VARIADIC_DATA_BUFFERS").get(view.get("BUFFER_INDEX").asInt()).asText();
    int start = 2 * view.get("OFFSET").asInt();
    Cells.Bytes bytes = bytes(buffer.substring(start, start + 2 * view.get("SIZE").asInt()));
    return text ? Cells.decode(Types.TEXT, bytes.array()) : bytes;
  }

  /** The parts of an interval as one integer, the first part lowest. */
  private static BigInteger interval(JsonNode parts) {
    boolean nanos = parts.has("nanoseconds");
    BigInteger stored = new BigInteger(parts.get(nanos ? "nanoseconds" : "milliseconds").asText());
    for (String part : nanos ? List.of("days", "months") : List.of("days")) {
      stored =
          stored
              .shiftLeft(32)
              .add(BigInteger.valueOf(Integer.toUnsignedLong(parts.get(part).asInt())));
    }
    return stored;
  }

  private static Cells.Bytes bytes(String hex) {
    return Cells.Bytes.of(HexFormat.of().parseHex(hex));
  }

  private static IntStream rows(JsonNode column) {
    return IntStream.range(0, column.get("count").asInt());
  }

  private static boolean isNull(JsonNode column, int row) {
    return column.has("VALIDITY") && number(column, "VALIDITY", row) == 0;
  }

  private static int number(JsonNode column, String buffer, int row) {
    return column.path(buffer).path(row).asInt();
  }
}
