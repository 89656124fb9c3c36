package dev.sluice.internal.expression;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/** A boolean expression, as a leaf of a condition. */
@SuppressWarnings("serial") // It is the step that travels, and is planned again where it arrives.
public final class ExpressionTest implements Computation {
  /** Columns are read in place while one row in this many is live, and gathered otherwise. */
  private static final int DENSE_SHARE = 8;

  /** The same, for an expression that runs at the speed of memory. */
  private static final int DENSE_SHARE_IF_FREE = 20;

  private final List<Integer> columns;
  private final Program program;
  private final boolean canFail;
  private final int denseShare;

  public ExpressionTest(Expr test) {
    columns = Expr.columnsOf(List.of(test));
    program = new Program(test);
    canFail = test.canFail();
    denseShare = test.cost() == 0 ? DENSE_SHARE_IF_FREE : DENSE_SHARE;
  }

  /** Whether this may fail in some row, given the decoded fields of its columns. */
  public boolean canFail(List<Field> fields) {
    return canFail || fields.stream().anyMatch(ColumnReaders::canOverflow);
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(Column::at).toList();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    Inputs batch = new Inputs(columns, vectors, dictionaries, false);
    return (morsel, live, nulls) -> {
      Program.Run run = program.borrow();
      for (int word = 0; word < morsel.wordCount(); ) {
        int start = word * Long.SIZE;
        int length = Math.min(program.stride(), morsel.rowCount() - start);
        int count = Bits.count(live, word, word + Bits.words(length));
        if (count * denseShare >= length) {
          Rows rows = run.rows().range(batch, morsel.firstRow() + start, length);
          if (count < length) {
            System.arraycopy(live, word, rows.narrow(), 0, rows.words());
          }
          settleRange(run.evaluate(), rows.words(), morsel, word, live, nulls);
          word += rows.words();
        } else {
          word = takeLive(run.rows().clear(batch, program.stride()), morsel, word, live);
          if (run.rows().count > 0) {
            settleListed(run.evaluate(), run.rows(), morsel, live, nulls);
          }
        }
      }
      program.giveBack(run);
    };
  }

  /** Moves the live rows of as many words as fit a stride to a list, and returns the next word. */
  private int takeLive(Rows rows, Morsel morsel, int firstWord, long[] live) {
    int[] listed = rows.listed;
    int stride = program.stride();
    int count = 0;
    int word = firstWord;
    for (; word < morsel.wordCount() && count + Long.bitCount(live[word]) <= stride; word++) {
      int base = morsel.firstRow() + word * Long.SIZE;
      for (long rest = live[word]; rest != 0; rest &= rest - 1) {
        listed[count++] = base + Long.numberOfTrailingZeros(rest);
      }
      live[word] = 0;
    }
    rows.count = count;
    return word;
  }

  private static void settleRange(
      Slots result, int words, Morsel morsel, int firstWord, long[] live, long[] nulls) {
    long[] truths = result.lanes.truths();
    for (int w = 0; w < words; w++) {
      long tested = live[firstWord + w];
      nulls[firstWord + w] |= tested & result.nullWord(w);
      live[firstWord + w] = tested & result.presentWord(w) & truths[w];
      for (long rest = tested & result.failedWord(w); rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        morsel.fail(firstWord * Long.SIZE + i, () -> result.reason(i));
      }
    }
  }

  private static void settleListed(
      Slots result, Rows rows, Morsel morsel, long[] live, long[] nulls) {
    long[] truths = result.lanes.truths();
    int firstRow = morsel.firstRow();
    for (int w = 0; w < rows.words(); w++) {
      long present = result.presentWord(w);
      for (long rest = rows.wanted(w) & present & truths[w]; rest != 0; rest &= rest - 1) {
        Bits.set(live, rows.listed[w * Long.SIZE + Long.numberOfTrailingZeros(rest)] - firstRow);
      }
      for (long rest = rows.wanted(w) & ~present; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        if (result.failed(i)) {
          morsel.fail(rows.listed[i] - firstRow, () -> result.reason(i));
        } else {
          Bits.set(nulls, rows.listed[i] - firstRow);
        }
      }
    }
  }
}
