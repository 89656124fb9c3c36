package dev.sluice.formats.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Spells rows alike from Arrow's integration JSON and from vectors, with no code of Sluice's. */
final class Gold {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final JsonNode json;

  private Gold(JsonNode json) {
    this.json = json;
  }

  /** The rows that the JSON beside a file gives. */
  static List<String> rows(Path file) throws IOException {
    String name = file.getFileName().toString().replaceAll("\\..*", ".json.gz");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file.resolveSibling(name)))) {
      Gold gold = new Gold(new ObjectMapper().readTree(in));
      List<String> rows = new ArrayList<>();
      for (JsonNode batch : gold.json.get("batches")) {
        for (int row = 0; row < batch.get("count").asInt(); row++) {
          rows.add(gold.members(gold.json.at("/schema/fields"), batch.get("columns"), row));
        }
      }
      return rows;
    }
  }

  private String members(JsonNode fields, JsonNode columns, int row) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> cell(fields.get(i), columns.get(i), row))
        .toList()
        .toString();
  }

  private String cell(JsonNode field, JsonNode column, int row) {
    if (field.has("dictionary") && column.get("VALIDITY").get(row).asInt() == 1) {
      for (JsonNode dictionary : json.get("dictionaries")) {
        if (dictionary.get("id").equals(field.at("/dictionary/id"))) {
          return value(
              field, dictionary.at("/data/columns/0"), column.get("DATA").get(row).asInt());
        }
      }
    }
    return value(field, column, row);
  }

  private String value(JsonNode field, JsonNode column, int row) {
    if (column.has("VALIDITY") && column.get("VALIDITY").get(row).asInt() == 0) {
      return "null";
    }
    JsonNode data = column.path("DATA").path(row);
    JsonNode type = field.get("type");
    int offset = column.path("OFFSET").path(row).asInt();
    return switch (type.get("name").asText()) {
      case "null" -> "null";
      case "bool" -> String.valueOf(data.asBoolean());
      case "floatingpoint" ->
          ""
              + (type.get("precision").asText().equals("SINGLE")
                  ? (float) data.asDouble()
                  : data.asDouble());
      case "utf8", "largeutf8" -> HEX.formatHex(data.asText().getBytes(UTF_8));
      case "utf8view", "binaryview" ->
          view(column, row, type.get("name").asText().equals("utf8view"));
      case "list", "largelist", "map" ->
          items(field, column, offset, column.get("OFFSET").get(row + 1).asInt());
      case "listview", "largelistview" ->
          items(field, column, offset, offset + column.get("SIZE").get(row).asInt());
      case "fixedsizelist" ->
          items(
              field,
              column,
              row * type.get("listSize").asInt(),
              (row + 1) * type.get("listSize").asInt());
      case "struct" -> members(field.get("children"), column.get("children"), row);
      case "union" -> {
        int member = 0;
        while (!type.get("typeIds").get(member).equals(column.get("TYPE_ID").get(row))) {
          member++;
        }
        yield child(field, column, member, column.has("OFFSET") ? offset : row);
      }
      case "runendencoded" -> {
        int run = 0;
        while (column.at("/children/0/DATA").get(run).asInt() <= row) {
          run++;
        }
        yield child(field, column, 1, run);
      }
      default ->
          data.isObject()
              ? data.valueStream().map(JsonNode::asText).toList().toString()
              : data.asText();
    };
  }

  private String child(JsonNode field, JsonNode column, int child, int row) {
    return cell(field.get("children").get(child), column.get("children").get(child), row);
  }

  private String items(JsonNode field, JsonNode column, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> child(field, column, 0, i)).toList().toString();
  }

  private static String view(JsonNode column, int row, boolean text) {
    JsonNode view = column.get("VIEWS").get(row);
    if (view.has("INLINED")) {
      String inlined = view.get("INLINED").asText();
      return text ? HEX.formatHex(inlined.getBytes(UTF_8)) : inlined;
    }
    int start = 2 * view.get("OFFSET").asInt();
    return column
        .get("VARIADIC_DATA_BUFFERS")
        .get(view.get("BUFFER_INDEX").asInt())
        .asText()
        .substring(start, start + 2 * view.get("SIZE").asInt());
  }

  static List<String> rows(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return IntStream.range(0, batch.getRowCount())
        .mapToObj(row -> members(batch.getFieldVectors(), row, dictionaries))
        .toList();
  }

  private static String members(List<FieldVector> vectors, int row, DictionaryProvider provider) {
    return vectors.stream().map(vector -> cell(vector, row, provider)).toList().toString();
  }

  private static String cell(FieldVector vector, int row, DictionaryProvider provider) {
    if (vector.getField().getDictionary() != null && !vector.isNull(row)) {
      FieldVector values = provider.lookup(vector.getField().getDictionary().getId()).getVector();
      return cell(values, (int) ((BaseIntVector) vector).getValueAsLong(row), provider);
    }
    return switch (vector) {
      case ExtensionTypeVector<?> v -> cell(v.getUnderlyingVector(), row, provider);
      case RunEndEncodedVector v -> cell(v.getValuesVector(), v.getPhysicalIndex(row), provider);
      case DenseUnionVector v ->
          cell((FieldVector) v.getVectorByType(v.getTypeId(row)), v.getOffset(row), provider);
      case UnionVector v -> cell((FieldVector) v.getVector(row), row, provider);
      case FieldVector v when v.isNull(row) -> "null";
      case BitVector v -> v.getObject(row).toString();
      case FloatingPointVector v -> "" + v.getValueAsDouble(row);
      case VariableWidthFieldVector v -> HEX.formatHex(v.get(row));
      case FixedSizeBinaryVector v -> HEX.formatHex(v.get(row));
      case ListVector v ->
          items(v, v.getElementStartIndex(row), v.getElementEndIndex(row), provider);
      case LargeListVector v ->
          items(v, v.getElementStartIndex(row), v.getElementEndIndex(row), provider);
      case FixedSizeListVector v ->
          items(v, row * (long) v.getListSize(), (row + 1L) * v.getListSize(), provider);
      case ListViewVector v -> {
        long start = v.getOffsetBuffer().getInt(4L * row);
        yield items(v, start, start + v.getSizeBuffer().getInt(4L * row), provider);
      }
      case LargeListViewVector v -> {
        long start = v.getOffsetBuffer().getLong(8L * row);
        yield items(v, start, start + v.getSizeBuffer().getLong(8L * row), provider);
      }
      case StructVector v -> members(v.getChildrenFromFields(), row, provider);
      case IntervalDayVector v -> List.of(integer(v, row, 0, 4), integer(v, row, 4, 4)).toString();
      case IntervalMonthDayNanoVector v ->
          List.of(integer(v, row, 0, 4), integer(v, row, 4, 4), integer(v, row, 8, 8)).toString();
      default -> {
        BaseFixedWidthVector fixed = (BaseFixedWidthVector) vector;
        yield integer(fixed, row, 0, fixed.getTypeWidth()).toString();
      }
    };
  }

  private static String items(FieldVector list, long from, long to, DictionaryProvider provider) {
    return IntStream.range((int) from, (int) to)
        .mapToObj(i -> cell(list.getChildrenFromFields().getFirst(), i, provider))
        .toList()
        .toString();
  }

  private static BigInteger integer(BaseFixedWidthVector vector, int row, int skip, int width) {
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[width - 1 - i] =
          vector.getDataBuffer().getByte((long) row * vector.getTypeWidth() + skip + i);
    }
    boolean unsigned =
        vector.getField().getType() instanceof ArrowType.Int type && !type.getIsSigned();
    return unsigned ? new BigInteger(1, bytes) : new BigInteger(bytes);
  }
}
