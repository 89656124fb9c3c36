package dev.sluice.internal.type;

import dev.sluice.internal.Bits;
import dev.sluice.internal.CellWriter;
import dev.sluice.internal.Segments;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Defines display text for every layout. Values inside lists, structs and maps are JSON. */
public final class CellWriters {
  private static final CellWriters DISPLAY = new CellWriters(/* bytesAsText= */ false);
  private static final CellWriters SEARCH = new CellWriters(/* bytesAsText= */ true);

  private final boolean bytesAsText;

  private CellWriters(boolean bytesAsText) {
    this.bytesAsText = bytesAsText;
  }

  /** Writes a cell that is known not to be NULL. */
  @FunctionalInterface
  private interface Printer {
    void print(int row, TextBuffer out);
  }

  public static CellWriter of(Values values) {
    return DISPLAY.writer(values, false);
  }

  public static CellWriter ofJson(Values values) {
    return DISPLAY.writer(values, true);
  }

  /** As {@link #of}, but binary values stand as the text that they may hold, and not in hex. */
  public static CellWriter ofBytesAsText(Values values) {
    return SEARCH.writer(values, false);
  }

  private CellWriter writer(Values values, boolean json) {
    return switch (values) {
      case Values.Nulls _ -> (_, _) -> false;
      case Values.Indirect indirect -> {
        CellWriter inner = writer(indirect.values(), json);
        yield (row, out) -> {
          int index = indirect.indexOf(row);
          return index >= 0 && inner.write(index, out);
        };
      }
      case Values.Unions union -> {
        List<CellWriter> members =
            union.members().stream().map(member -> writer(member, json)).toList();
        yield (row, out) ->
            union.hasMember(row) && members.get(union.member(row)).write(union.indexOf(row), out);
      }
      case Values.Sequences lists ->
          unlessNull(lists, lists.type() instanceof ArrowType.Map ? map(lists) : list(lists));
      case Values.Structs structs -> unlessNull(structs, struct(structs));
      case Values.Masked scalars ->
          unlessNull(scalars, json ? jsonScalar(scalars) : scalar(scalars));
    };
  }

  private static CellWriter unlessNull(Values.Masked values, Printer printer) {
    MemorySegment validity = values.validity();
    return (row, out) -> {
      boolean present = Bits.get(validity, row);
      if (present) {
        printer.print(row, out);
      }
      return present;
    };
  }

  private Printer scalar(Values values) {
    Domain domain = Domain.of(values.type());
    if (domain instanceof Counted counted && !counted.isWide()) {
      ScalarText.IntegerPrinter printer = ScalarText.printer(counted);
      if (values instanceof Values.Booleans booleans) {
        return (row, out) -> printer.print(Bits.get(booleans.bits(), row) ? 1 : 0, out);
      }
      Values.Fixed integers = (Values.Fixed) values;
      long mask = counted.mask();
      return (row, out) -> printer.print(integers.integer(row) & mask, out);
    }
    if (domain instanceof Domain.Floating && values instanceof Values.Fixed floats) {
      NumberText numbers = new NumberText();
      return (row, out) ->
          numbers.appendFloat(
              Segments.floating(floats.data(), floats.width(), row), floats.width(), out);
    }
    ByteCells cells = new ByteCells(values);
    if (Uuids.areIn(values.vector().getField())) {
      return (row, out) -> out.append(Uuids.text(cells.bytes(row)));
    }
    if (domain instanceof Domain.Text || (bytesAsText && domain instanceof Domain.Binary)) {
      return (row, out) -> {
        int length = cells.moveTo(row);
        out.append(cells.segment(), cells.start(), length);
      };
    }
    return (row, out) -> out.append(ScalarText.ofBytes(cells.bytes(row), domain));
  }

  private Printer jsonScalar(Values values) {
    Printer printer = scalar(values);
    Domain domain = Domain.of(values.type());
    boolean bare =
        domain instanceof Counted counted
            && (counted.isNumber() || counted.kind() == Counted.Kind.BOOLEAN);
    return (row, out) -> {
      int start = out.length();
      printer.print(row, out);
      boolean finiteFloat =
          domain instanceof Domain.Floating && Character.isDigit(out.array()[out.length() - 1]);
      if (!bare && !finiteFloat) {
        out.quoteAsJson(start);
      }
    };
  }

  private Printer json(Values values) {
    CellWriter writer = writer(values, true);
    return (row, out) -> {
      if (!writer.write(row, out)) {
        out.append("null");
      }
    };
  }

  private Printer list(Values.Sequences lists) {
    return sequence(lists, '[', json(lists.items()), ']');
  }

  private Printer map(Values.Sequences maps) {
    List<Values> entries = ((Values.Structs) maps.items()).fields();
    CellWriter keys = writer(entries.get(0), false);
    Printer values = json(entries.get(1));
    Printer entry =
        (row, out) -> {
          int start = out.length();
          keys.write(row, out);
          values.print(row, out.quoteAsJson(start).append(':'));
        };
    return sequence(maps, '{', entry, '}');
  }

  private Printer sequence(Values.Sequences lists, char open, Printer item, char close) {
    return (row, out) -> {
      long end = lists.end(row);
      int start = (int) Objects.checkFromToIndex(lists.start(row), end, lists.items().length());
      out.append(open);
      for (int i = start; i < end; i++) {
        item.print(i, i > start ? out.append(',') : out);
      }
      out.append(close);
    };
  }

  private Printer struct(Values.Structs structs) {
    List<Printer> fields = structs.fields().stream().map(this::json).toList();
    List<String> names =
        structs.fields().stream()
            .map(
                field ->
                    new TextBuffer().append(String.valueOf(field.vector().getName())).quoteAsJson(0)
                        + ":")
            .toList();
    return (row, out) -> {
      out.append('{');
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).print(row, (i > 0 ? out.append(',') : out).append(names.get(i)));
      }
      out.append('}');
    };
  }
}
