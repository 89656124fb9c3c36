package dev.sluice.sql;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** A boolean expression, as the leaf that the kernel leaves to its maker. */
@SuppressWarnings("serial") // It is the step that travels, as text, and is planned again there.
final class SqlComputation implements Computation {
  private final List<Integer> columns;
  private final Program program;

  SqlComputation(Expr test) {
    columns = Expr.columnsOf(List.of(test));
    program = new Program(test);
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(Column::at).toList();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    Batch batch = new Batch(columns, vectors, dictionaries, false);
    return (morsel, live, nulls) -> {
      Program.Run run = program.borrow();
      int word = 0;
      while (word < morsel.wordCount()) {
        int end = take(batch, morsel, live, word, run.rows());
        if (run.rows().count > 0
            && !report(run.evaluate(), run.rows(), morsel, live, nulls, word, end)) {
          // The run ends at that row, so the rows after it need no answer.
          Arrays.fill(live, end, morsel.wordCount(), 0);
          break;
        }
        word = end;
      }
      program.giveBack(run);
    };
  }

  /** Takes the live rows of as many words as fit a stride, and returns the word after them. */
  private int take(Batch batch, Morsel morsel, long[] live, int firstWord, Rows rows) {
    int stride = program.stride();
    int start = firstWord * Long.SIZE;
    int length = Math.min(stride, morsel.rowCount() - start);
    if (Bits.nextClear(live, start, start + length) == start + length) {
      rows.range(batch, morsel.firstRow() + start, length);
      return firstWord + Bits.words(length);
    }
    int[] listed = rows.clear(batch, stride).listed;
    int count = 0;
    int word = firstWord;
    for (; word < morsel.wordCount() && count + Long.bitCount(live[word]) <= stride; word++) {
      int base = morsel.firstRow() + word * Long.SIZE;
      for (long rest = live[word]; rest != 0; rest &= rest - 1) {
        listed[count++] = base + Long.numberOfTrailingZeros(rest);
      }
    }
    rows.count = count;
    return word;
  }

  /** Turns results into bits, and returns false if a row failed. */
  private static boolean report(
      Slots result,
      Rows rows,
      Morsel morsel,
      long[] live,
      long[] nulls,
      int firstWord,
      int endWord) {
    long[] truths = result.longs;
    for (int word = firstWord, i = 0; word < endWord; word++) {
      int count = Long.bitCount(live[word]);
      live[word] = count == Long.SIZE ? packWord(truths, i) : packSome(truths, i, live[word]);
      i += count;
    }
    for (int i = 0; !result.allPresent && i < rows.count; i++) {
      if (!result.has(i)) {
        int row = rows.at(i) - morsel.firstRow();
        live[row / Long.SIZE] &= ~(1L << row);
        if (result.failed(i)) {
          String reason = result.reason(i);
          morsel.fail(row, () -> reason);
          return false;
        }
        Bits.set(nulls, row);
      }
    }
    return true;
  }

  private static long packWord(long[] truths, int from) {
    long word = 0;
    for (int bit = 0; bit < Long.SIZE; bit++) {
      word |= (truths[from + bit] & 1) << bit;
    }
    return word;
  }

  private static long packSome(long[] truths, int from, long live) {
    long word = 0;
    int i = from;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      word |= Long.lowestOneBit(rest) & -(truths[i++] & 1);
    }
    return word;
  }
}
