package dev.sluice.sql;

import dev.sluice.internal.Fields;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Chooses the reader for a vector, and reads the vectors that are made of others.
 *
 * @param lossless whether a time that is finer than Spark's type fails its row, or is rounded down
 */
record ColumnReaders(boolean lossless) {
  private static final long MILLIS_PER_DAY = 86_400_000;

  /** A reader of the vector, or of the struct field in it that the path leads to. */
  ColumnReader of(Values vector, List<Integer> path, Type type) {
    return switch (vector) {
      case Values.Indirect encoded -> decoding(encoded, of(encoded.values(), path, type), type);
      case Values.Structs struct when !path.isEmpty() -> {
        ColumnReader field =
            of(struct.fields().get(path.getFirst()), path.subList(1, path.size()), type);
        yield (rows, out) -> {
          FixedWidthReaders.markNulls(struct.validity(), rows, field.read(rows, out));
          return out;
        };
      }
      case Values _ when type.is(Type.Kind.FOREIGN) -> nullsOnly(vector);
      case Values.Nulls _, Values.Unions _ -> nullsOnly(vector);
      case Values.Booleans booleans -> FixedWidthReaders.booleans(booleans);
      case Values.Fixed fixed -> fixed(fixed, type);
      case Values.Bytes bytes -> BytesReaders.withOffsets(bytes);
      case Values.Views views -> BytesReaders.views(views);
      case Values.Sequences lists -> path.isEmpty() ? lists(lists, type) : sizes(lists);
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
      case ArrowType.Timestamp t -> micros(vector, t.getUnit());
      case ArrowType.Duration t -> micros(vector, t.getUnit());
      case ArrowType.Time t -> micros(vector, t.getUnit());
      case ArrowType.FixedSizeBinary _ -> BytesReaders.fixed(vector);
      default -> FixedWidthReaders.integers(vector, true);
    };
  }

  private static ColumnReader nullsOnly(Values vector) {
    return (rows, out) -> {
      out.reset(rows.count);
      for (int i = 0; i < rows.count; i++) {
        if (Cells.locate(vector, rows.at(i)) < 0) {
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
      out.reset(rows.count);
      for (int i = 0; i < rows.count; i++) {
        int index = encoded.indexOf(rows.at(i));
        if (index < 0) {
          out.setNull(i);
        } else {
          wanted.add(index);
        }
      }
      if (out.allPresent) {
        return values.read(wanted, out);
      }
      values.read(wanted, decoded);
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
    Kernel rescale =
        Kernel.perRow(
            (in, out, i) -> {
              if (lossless && out.longs[i] % divisor != 0) {
                String name = Fields.name(vector.vector().getField());
                throw new RowFailure(
                    "column " + name + " is more precise than Spark's " + out.type);
              }
              out.longs[i] = Math.floorDiv(Math.multiplyExact(out.longs[i], factor), divisor);
            });
    Slots[] none = {};
    return (rows, out) -> {
      rescale.apply(none, stored.read(rows, out));
      return out;
    };
  }

  private static ColumnReader sizes(Values.Sequences vector) {
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          for (int i = 0; i < rows.count; i++) {
            if (out.has(i)) {
              long end = vector.end(rows.at(i));
              out.longs[i] = end - checkedStart(vector, rows.at(i), end);
            }
          }
        });
  }

  private static long checkedStart(Values.Sequences vector, int row, long end) {
    return Objects.checkFromToIndex(vector.start(row), end, vector.items().length());
  }

  private ColumnReader lists(Values.Sequences vector, Type type) {
    ColumnReader elements = of(vector.items(), List.of(), type.element());
    Rows wanted = new Rows(false);
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          wanted.clear(rows.batch, 0);
          for (int i = 0; i < rows.count; i++) {
            out.starts[i] = wanted.count;
            if (out.has(i)) {
              long end = vector.end(rows.at(i));
              for (int item = (int) checkedStart(vector, rows.at(i), end); item < end; item++) {
                wanted.add(item);
              }
            }
            out.ends[i] = wanted.count;
          }
          elements.read(wanted, out.elements());
          Nested.raiseFailures(out);
        });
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
          Nested.raiseFailures(out);
        });
  }
}
