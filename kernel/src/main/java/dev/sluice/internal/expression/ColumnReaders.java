package dev.sluice.internal.expression;

import dev.sluice.internal.Fields;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Chooses the reader for a vector, and reads the vectors that are made of others.
 *
 * @param lossless whether a time that is finer than its SQL type fails its row, or is rounded down
 */
record ColumnReaders(boolean lossless) {
  private static final long MILLIS_PER_DAY = 86_400_000;

  /** Whether a field may hold a time beyond the days of an int or the microseconds of a long. */
  static boolean canOverflow(Field field) {
    return switch (Fields.storage(field.getType())) {
      case ArrowType.Date t -> t.getUnit() == DateUnit.MILLISECOND;
      case ArrowType.Timestamp t -> isCoarse(t.getUnit());
      case ArrowType.Duration t -> isCoarse(t.getUnit());
      default -> field.getChildren().stream().anyMatch(ColumnReaders::canOverflow);
    };
  }

  private static boolean isCoarse(TimeUnit unit) {
    return unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND;
  }

  /** A reader of the vector, or of the part of it that the path leads to. */
  ColumnReader of(Values vector, List<Part> path, Type type) {
    return switch (vector) {
      case Values.Indirect encoded -> decoding(encoded, of(encoded.values(), path, type), type);
      case Values.Structs struct when !path.isEmpty() -> {
        ColumnReader field =
            of(
                struct.fields().get(((Part.Member) path.getFirst()).index()),
                path.subList(1, path.size()),
                type);
        yield (rows, out) -> {
          FixedWidthReaders.markNulls(struct.validity(), rows, field.read(rows, out));
          return out;
        };
      }
      case Values.Sequences lists when !path.isEmpty() -> lists(lists, path, type);
      case Values _ when type.is(Type.Kind.FOREIGN) -> nullsOnly(vector);
      case Values.Nulls _, Values.Unions _ -> nullsOnly(vector);
      case Values.Bytes _, Values.Views _, Values.Fixed _ when !path.isEmpty() ->
          BytesReaders.lengths((Values.Masked) vector);
      case Values.Booleans booleans -> FixedWidthReaders.booleans(booleans);
      case Values.Fixed fixed -> fixed(fixed, type);
      case Values.Bytes bytes -> BytesReaders.withOffsets(bytes);
      case Values.Views views -> BytesReaders.cells(views);
      case Values.Sequences lists -> lists(lists, path, type);
      case Values.Structs structs -> structs(structs, type);
    };
  }

  private ColumnReader fixed(Values.Fixed vector, Type type) {
    return switch (vector.type()) {
      case ArrowType.Int _ when type.is(Type.Kind.DECIMAL) ->
          FixedWidthReaders.unsignedLongs(vector);
      case ArrowType.Int t -> FixedWidthReaders.integers(vector, t.getIsSigned());
      case ArrowType.FloatingPoint _ -> FixedWidthReaders.floats(vector);
      case ArrowType.Decimal _ -> FixedWidthReaders.decimals(vector);
      case ArrowType.Date t when t.getUnit() == DateUnit.MILLISECOND ->
          rescaled(vector, 1, MILLIS_PER_DAY);
      case ArrowType.Timestamp _, ArrowType.Duration _, ArrowType.Time _ when type.isIntegral() ->
          FixedWidthReaders.integers(vector, true);
      case ArrowType.Timestamp t -> micros(vector, t.getUnit());
      case ArrowType.Duration t -> micros(vector, t.getUnit());
      case ArrowType.Time t -> micros(vector, t.getUnit());
      case ArrowType.FixedSizeBinary _ -> BytesReaders.cells(vector);
      default -> FixedWidthReaders.integers(vector, true);
    };
  }

  private static ColumnReader nullsOnly(Values vector) {
    return (rows, out) -> {
      out.reset(rows);
      for (int i = 0; i < rows.count; i++) {
        if (out.has(i) && Cells.locate(vector, rows.at(i)) < 0) {
          out.setNull(i);
        }
      }
      return out;
    };
  }

  private static ColumnReader decoding(Values.Indirect encoded, ColumnReader values, Type type) {
    Slots decoded = new Slots(type);
    Rows wanted = new Rows(false);
    return (rows, out) -> {
      wanted.clear(rows.batch, rows.count);
      out.reset(rows);
      for (int i = 0; i < rows.count; i++) {
        int index = out.has(i) ? encoded.indexOf(rows.at(i)) : -1;
        if (index < 0) {
          out.setNull(i);
        } else {
          wanted.add(index);
        }
      }
      if (out.allPresent) {
        return values.read(wanted, out);
      }
      values.read(wanted, decoded).unpacked();
      for (int i = 0, next = 0; i < rows.count; i++) {
        if (out.has(i)) {
          out.copy(i, decoded, next++);
        }
      }
      return out;
    };
  }

  private ColumnReader micros(Values.Fixed vector, TimeUnit unit) {
    return switch (unit) {
      case SECOND -> rescaled(vector, Times.SECOND, 1);
      case MILLISECOND -> rescaled(vector, 1000, 1);
      case MICROSECOND -> FixedWidthReaders.integers(vector, true);
      case NANOSECOND -> rescaled(vector, 1, 1000);
    };
  }

  private ColumnReader rescaled(Values.Fixed vector, long factor, long divisor) {
    ColumnReader stored = FixedWidthReaders.integers(vector, true);
    Divisor unit = new Divisor(divisor);
    Kernel rescale =
        Lanewise.integers(
                (count, _) ->
                    factor > 1
                        ? Lanewise.product(count, factor)
                        : lossless && unit.floorMod(count) != 0
                            ? Lanewise.UNSURE
                            : unit.floorDiv(count))
            .orElse(
                (in, out, i) -> {
                  if (lossless && in[0].longs[i] % divisor != 0) {
                    throw new RowFailure(
                        "column "
                            + Fields.name(vector.vector().getField())
                            + " is more precise than "
                            + out.type);
                  }
                  out.longs[i] =
                      out.type.checked(
                          Math.floorDiv(Math.multiplyExact(in[0].longs[i], factor), divisor));
                });
    Slots[] counts = {new Slots(Type.BIGINT)};
    return (rows, out) -> {
      out.reset(rows).inherit(stored.read(rows, counts[0]), true);
      rescale.apply(counts, out);
      return out;
    };
  }

  /** The first step that is no member applies to these lists, and the others to their items. */
  private ColumnReader lists(Values.Sequences vector, List<Part> path, Type type) {
    List<Part> ofItems = new ArrayList<>(path);
    Part own =
        path.stream().filter(part -> !(part instanceof Part.Member)).findFirst().orElse(null);
    ofItems.remove(own);
    return own instanceof Part.Element element
        ? ListReaders.elements(vector, element, of(vector.items(), ofItems, type))
        : own instanceof Part.Size
            ? ListReaders.sizes(vector)
            : ListReaders.lists(vector, of(vector.items(), ofItems, type.element()));
  }

  private ColumnReader structs(Values.Structs vector, Type type) {
    List<ColumnReader> fields =
        IntStream.range(0, vector.fields().size())
            .mapToObj(i -> of(vector.fields().get(i), List.of(), type.children().get(i)))
            .toList();
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          for (int field = 0; field < fields.size(); field++) {
            fields.get(field).read(rows, out.children[field]);
          }
          out.raiseFailures();
        });
  }
}
