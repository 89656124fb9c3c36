package dev.sluice.test.support;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** Reads any vector back into {@linkplain Cells cells}, from its buffers, as the format says. */
public final class VectorReader {
  private VectorReader() {}

  /** The columns of a batch. */
  public static List<List<Object>> read(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return batch.getFieldVectors().stream().map(vector -> read(vector, dictionaries)).toList();
  }

  /** The cells of a vector. Without dictionaries, an encoded one gives its indices. */
  public static List<Object> read(FieldVector vector, DictionaryProvider dictionaries) {
    List<Object> cells =
        vector instanceof ExtensionTypeVector<?> extension
            ? read(extension.getUnderlyingVector(), dictionaries)
            : stored(vector, dictionaries);
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding == null || dictionaries == null) {
      return cells;
    }
    List<Object> values = read(dictionaries.lookup(encoding.getId()).getVector(), dictionaries);
    return cells.stream()
        .map(code -> code == null ? null : values.get(((BigInteger) code).intValueExact()))
        .toList();
  }

  private static List<Object> stored(FieldVector vector, DictionaryProvider dictionaries) {
    List<List<Object>> children =
        vector.getChildrenFromFields().stream().map(child -> read(child, dictionaries)).toList();
    ArrowType type = vector.getField().getType();
    IntFunction<Object> cell =
        switch (type) {
          case ArrowType.Null _ -> _ -> null;
          case ArrowType.RunEndEncoded _ -> runs(children.get(0), children.get(1));
          case ArrowType.Union _ -> row -> member(vector, children, row);
          default ->
              row ->
                  bit(vector.getValidityBuffer(), row)
                      ? present(vector, type, children, row)
                      : null;
        };
    return IntStream.range(0, vector.getValueCount()).mapToObj(cell).toList();
  }

  private static IntFunction<Object> runs(List<Object> ends, List<Object> values) {
    List<Object> cells = new ArrayList<>();
    for (int run = 0; run < ends.size(); run++) {
      int length = ((BigInteger) ends.get(run)).intValueExact() - cells.size();
      if (length <= 0) {
        throw new AssertionError("run ends must ascend: " + ends);
      }
      cells.addAll(Collections.nCopies(length, values.get(run)));
    }
    return cells::get;
  }

  private static Object member(FieldVector vector, List<List<Object>> children, int row) {
    ValueVector member =
        vector instanceof DenseUnionVector dense
            ? dense.getVectorByType(dense.getTypeId(row))
            : ((UnionVector) vector).getVector(row);
    int child = vector.getChildrenFromFields().indexOf(member);
    int index = vector instanceof DenseUnionVector dense ? dense.getOffset(row) : row;
    return new Cells.Member(child, children.get(child).get(index));
  }

  private static Object present(
      FieldVector vector, ArrowType type, List<List<Object>> children, int row) {
    return switch (type) {
      case ArrowType.Bool _ -> bit(vector.getDataBuffer(), row);
      case ArrowType.Utf8View _, ArrowType.BinaryView _ ->
          Cells.decode(type, ((BaseVariableWidthViewVector) vector).get(row));
      case ArrowType.Struct _ -> children.stream().map(child -> child.get(row)).toList();
      case ArrowType.FixedSizeList list ->
          children.getFirst().subList(row * list.getListSize(), (row + 1) * list.getListSize());
      case ArrowType.ListView _, ArrowType.LargeListView _ -> {
        ArrowBuf sizes =
            vector instanceof ListViewVector views
                ? views.getSizeBuffer()
                : ((LargeListViewVector) vector).getSizeBuffer();
        int start = offset(vector.getOffsetBuffer(), type, row);
        yield children.getFirst().subList(start, start + offset(sizes, type, row));
      }
      default -> {
        int width = Types.width(type);
        int start = width > 0 ? row * width : offset(vector.getOffsetBuffer(), type, row);
        int end = width > 0 ? start + width : offset(vector.getOffsetBuffer(), type, row + 1);
        if (!children.isEmpty()) {
          yield children.getFirst().subList(start, end);
        }
        byte[] bytes = new byte[end - start];
        vector.getDataBuffer().getBytes(start, bytes);
        yield Cells.decode(type, bytes);
      }
    };
  }

  private static int offset(ArrowBuf offsets, ArrowType type, int index) {
    return Types.offsetWidth(type) == 8
        ? Math.toIntExact(offsets.getLong(8L * index))
        : offsets.getInt(4L * index);
  }

  private static boolean bit(ArrowBuf bits, int row) {
    return (bits.getByte(row / 8) >> (row % 8) & 1) == 1;
  }
}
