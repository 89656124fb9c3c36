package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * A test that a column, in one letter case, is or starts or ends with a short ASCII text. Where the
 * cells are ASCII too, that only ignores one bit of each letter, so they are tested where they lie.
 */
@SuppressWarnings("serial") // It is the step that travels, and is planned again where it arrives.
public final class CaselessAffix implements Computation {
  private final Affix affix;
  private final Computation general;

  private CaselessAffix(Affix affix, Computation general) {
    this.affix = affix;
    this.general = general;
  }

  /**
   * A condition that is the same as a general one, which is of one column.
   *
   * @param text already has the case to which the column is changed
   */
  public static Condition of(String text, boolean atStart, boolean atEnd, Computation general) {
    boolean suits =
        !text.isEmpty()
            && text.length() <= CellTest.REACH
            && text.chars().allMatch(c -> c <= Byte.MAX_VALUE);
    Affix.Place place =
        atStart && atEnd ? Affix.Place.WHOLE : atStart ? Affix.Place.START : Affix.Place.END;
    return Condition.computed(
        suits
            ? new CaselessAffix(
                new Affix(Needle.ignoringCase(text.getBytes(UTF_8)), place, null, false), general)
            : general);
  }

  @Override
  public List<Column> columns() {
    return general.columns();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    Evaluator unicode = general.open(vectors, dictionaries);
    if (!(Layouts.of(vectors.getFirst(), dictionaries) instanceof Values.Bytes column)) {
      return unicode;
    }
    Evaluator ascii = Leaves.open(column, affix, column.length());
    return Leaves.guarded(
        List.of(column),
        (morsel, live, nulls) -> {
          boolean dense = Search.favoursScan(live, 0, morsel.wordCount());
          long start = column.offsets().get(morsel.firstRow());
          long end = column.offsets().get((long) morsel.firstRow() + morsel.rowCount());
          (dense && isAscii(column.data().asSlice(start, end - start)) ? ascii : unicode)
              .test(morsel, live, nulls);
        });
  }

  private static boolean isAscii(MemorySegment segment) {
    MemorySegment bytes = Segments.local(segment);
    int whole = (int) (bytes.byteSize() / Long.BYTES);
    long seen = Segments.paddedLong(segment, 8L * whole);
    for (int i = 0; i < whole; i++) {
      seen |= bytes.get(JAVA_LONG_UNALIGNED, 8L * i);
    }
    return (seen & Bits.repeated(Byte.MIN_VALUE)) == 0;
  }
}
