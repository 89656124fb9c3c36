package dev.sluice.test.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.AfterEach;

/** Gives each test an allocator, which must be empty at its end. */
public abstract class ArrowTest {
  protected final BufferAllocator allocator = new RootAllocator();
  private final List<Table> tables = new ArrayList<>();

  @AfterEach
  final void allocatorIsEmpty() {
    tables.forEach(Table::close);
    allocator.close();
  }

  /** A table with no columns yet, which lasts as long as the test. */
  protected final Table table() {
    tables.add(new Table(allocator, new Dice(tables.size())));
    return tables.getLast();
  }

  /** A table of one column, {@code x}. */
  protected final Table column(ArrowType type, Object... cells) {
    return table().with("x", type, cells);
  }

  protected static Object[] cells(int length, IntFunction<Object> cell) {
    return IntStream.range(0, length).mapToObj(cell).toArray();
  }

  protected static int[] kept(Table table, Step... steps) {
    return Filter.of(steps).select(table.batch(), table.dictionaries()).toIndices();
  }

  protected static int[] kept(Table table, String where) {
    return kept(table, Step.where(where));
  }

  protected static Selection selection(BitSet rows, int rowCount) {
    return Selection.fromIndices(rows.stream().toArray(), rowCount);
  }

  protected static BitSet rows(Selection selection) {
    BitSet rows = new BitSet();
    Arrays.stream(selection.toIndices()).forEach(rows::set);
    return rows;
  }

  /** Checks that a result holds just these rows of a table. */
  protected static void assertHolds(Filtered result, Table table, BitSet rows) {
    assertThat(result.rows().getSchema()).isEqualTo(table.schema());
    assertThat(result.rows().getRowCount()).isEqualTo(rows.cardinality());
    assertColumns(VectorReader.read(result.rows(), result.dictionaries()), table.cells(rows));
  }

  /** Reports the first difference only, as columns are long. */
  protected static void assertColumns(List<List<Object>> actual, List<List<Object>> expected) {
    assertThat(actual.size()).as("columns").isEqualTo(expected.size());
    for (int column = 0; column < expected.size(); column++) {
      List<Object> found = actual.get(column);
      List<Object> wanted = expected.get(column);
      assertThat(found.size()).as("length of column %d", column).isEqualTo(wanted.size());
      for (int row = 0; row < wanted.size(); row++) {
        if (!Objects.equals(found.get(row), wanted.get(row))) {
          fail(
              "column %d, row %d of %d: expected %s but found %s",
              column, row, wanted.size(), wanted.get(row), found.get(row));
        }
      }
    }
  }
}
