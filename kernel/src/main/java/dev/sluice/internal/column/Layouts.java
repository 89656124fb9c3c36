package dev.sluice.internal.column;

import dev.sluice.DataException;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Vectors;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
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
import org.jspecify.annotations.Nullable;

/** Reads the layout of a vector, using only accessors that leave it unchanged. */
public final class Layouts {
  private final @Nullable DictionaryProvider dictionaries;
  private final boolean needsDictionaries;

  private Layouts(@Nullable DictionaryProvider dictionaries, boolean needsDictionaries) {
    this.dictionaries = dictionaries;
    this.needsDictionaries = needsDictionaries;
  }

  /** The values of a vector, which must come with every dictionary that it uses. */
  public static Values of(FieldVector vector, @Nullable DictionaryProvider dictionaries) {
    return new Layouts(dictionaries, true).checked(vector);
  }

  /** The same for a dictionary's values, whose own field may repeat the encoding. */
  public static Values ofDictionary(FieldVector values, DictionaryProvider dictionaries) {
    return new Layouts(dictionaries, true).unwrapped(values);
  }

  /** What a vector stores: dictionary indices are plain integers. */
  public static Values stored(FieldVector vector) {
    return new Layouts(null, false).checked(vector);
  }

  /** The error for a vector in which something pointed outside its buffer. */
  public static DataException malformed(FieldVector vector, IndexOutOfBoundsException cause) {
    return malformed(List.of(vector), cause);
  }

  /** The same, where it is not known in which of several vectors. */
  public static DataException malformed(
      List<? extends FieldVector> vectors, IndexOutOfBoundsException cause) {
    String names =
        vectors.stream()
            .map(vector -> Fields.name(vector.getField()))
            .collect(Collectors.joining(" or "));
    // The hot loops have one check for both a false length and one that no int holds.
    String problem =
        vectors.stream().anyMatch(Layouts::hasOversizedCell)
            ? " has a cell of 2 GB or more, which can be kept but not tested or shown"
            : " is malformed: an offset, index or length points outside its data";
    return new DataException("column " + names + problem, -1, cause);
  }

  private static boolean hasOversizedCell(FieldVector vector) {
    if (!(vector instanceof BaseLargeVariableWidthVector large)) {
      return false;
    }
    ArrowBuf offsets = large.getOffsetBuffer();
    for (long row = 0; row < large.getValueCount() && 8 * row + 16 <= offsets.capacity(); row++) {
      long start = offsets.getLong(8 * row);
      long end = offsets.getLong(8 * row + 8);
      if (start >= 0
          && end <= large.getDataBuffer().capacity()
          && end - start >= Integer.MAX_VALUE) {
        return true;
      }
    }
    return false;
  }

  /** Checks that a column of a batch has all the batch's rows. */
  public static void checkLength(FieldVector vector, int rowCount) {
    if (vector.getValueCount() < rowCount) {
      throw new DataException(
          "column "
              + Fields.name(vector.getField())
              + " has "
              + vector.getValueCount()
              + " values in a batch of "
              + rowCount
              + " rows");
    }
  }

  private Values checked(FieldVector vector) {
    try {
      return read(vector);
    } catch (IndexOutOfBoundsException e) {
      throw malformed(vector, e);
    }
  }

  private Values read(FieldVector vector) {
    Values stored = unwrapped(vector);
    if (needsDictionaries
        && stored instanceof Values.Fixed codes
        && vector.getField().getDictionary() != null) {
      boolean signed = vector.getField().getDictionary().getIndexType().getIsSigned();
      Values values = unwrapped(Fields.dictionary(vector.getField(), dictionaries));
      return new Values.Encoded(
          codes, signed ? -1L : Bits.lowest(codes.width() * Byte.SIZE), values);
    }
    return stored;
  }

  /**
   * The layout of an extension vector is its storage's. One of fixed width keeps its field, which
   * may mark UUIDs.
   */
  private Values unwrapped(FieldVector vector) {
    Values stored = layout(Vectors.storage(vector));
    return (vector instanceof ExtensionTypeVector && stored instanceof Values.Fixed fixed)
        ? new Values.Fixed(vector, fixed.length(), fixed.validity(), fixed.width(), fixed.data())
        : stored;
  }

  private Values layout(FieldVector vector) {
    int length = vector.getValueCount();
    return switch (vector) {
      case BitVector v ->
          new Values.Booleans(v, length, validity(v), slice(v.getDataBuffer(), Bits.bytes(length)));
      case BaseFixedWidthVector v ->
          new Values.Fixed(
              v,
              length,
              validity(v),
              v.getTypeWidth(),
              slice(v.getDataBuffer(), (long) length * v.getTypeWidth()));
      case BaseVariableWidthVector v ->
          new Values.Bytes(
              v, length, validity(v), bounds(v, Integer.BYTES), Segments.of(v.getDataBuffer()));
      case BaseLargeVariableWidthVector v ->
          new Values.Bytes(
              v, length, validity(v), bounds(v, Long.BYTES), Segments.of(v.getDataBuffer()));
      case BaseVariableWidthViewVector v ->
          new Values.Views(
              v,
              length,
              validity(v),
              slice(v.getDataBuffer(), (long) length * Values.Views.WIDTH),
              v.getDataBuffers().stream().map(Segments::of).toList());
      case ListVector v ->
          new Values.Lists(
              v, length, validity(v), bounds(v, Integer.BYTES), read(v.getDataVector()));
      case LargeListVector v ->
          new Values.Lists(v, length, validity(v), bounds(v, Long.BYTES), read(v.getDataVector()));
      case ListViewVector v -> listViews(v, v.getSizeBuffer(), Integer.BYTES);
      case LargeListViewVector v -> listViews(v, v.getSizeBuffer(), Long.BYTES);
      case FixedSizeListVector v ->
          new Values.FixedLists(
              v,
              length,
              validity(v),
              v.getListSize(),
              children(v, (long) length * v.getListSize()).getFirst());
      case StructVector v -> new Values.Structs(v, length, validity(v), children(v, length));
      case UnionVector v ->
          new Values.Unions(
              v,
              length,
              slice(v.getTypeBuffer(), length),
              null,
              children(v, length),
              new UnionMembers(v));
      case DenseUnionVector v ->
          new Values.Unions(
              v,
              length,
              slice(v.getTypeBuffer(), length),
              offsets(v.getOffsetBuffer(), length, Integer.BYTES),
              children(v, 0),
              new UnionMembers(v));
      case RunEndEncodedVector v ->
          new Values.Runs(
              v, length, (Values.Fixed) read(v.getRunEndsVector()), read(v.getValuesVector()));
      case NullVector v -> new Values.Nulls(v, length);
      default ->
          throw new DataException(
              "column "
                  + Fields.name(vector.getField())
                  + " is a "
                  + vector.getClass().getName()
                  + ", which is none of Arrow's layouts");
    };
  }

  private Values listViews(FieldVector vector, ArrowBuf sizes, int width) {
    int length = vector.getValueCount();
    return new Values.ListViews(
        vector,
        length,
        validity(vector),
        offsets(vector.getOffsetBuffer(), length, width),
        offsets(sizes, length, width),
        children(vector, 0).getFirst());
  }

  private List<Values> children(FieldVector vector, long leastLength) {
    List<Values> children = new ArrayList<>();
    for (FieldVector child : vector.getChildrenFromFields()) {
      Objects.checkFromToIndex(0, leastLength, child.getValueCount());
      children.add(read(child));
    }
    return children;
  }

  private static MemorySegment validity(FieldVector vector) {
    return slice(vector.getValidityBuffer(), Bits.bytes(vector.getValueCount()));
  }

  /** An empty vector may lack even its first offset. */
  private static Offsets bounds(FieldVector vector, int width) {
    int length = vector.getValueCount();
    return offsets(vector.getOffsetBuffer(), length == 0 ? 0 : length + 1L, width);
  }

  private static Offsets offsets(ArrowBuf buffer, long count, int width) {
    return new Offsets(slice(buffer, count * width), width);
  }

  private static MemorySegment slice(ArrowBuf buffer, long bytes) {
    return Segments.of(buffer).asSlice(0, bytes);
  }
}
