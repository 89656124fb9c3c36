package dev.sluice.sql;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** A boolean expression, as the leaf that the kernel leaves to its maker. */
@SuppressWarnings("serial") // It is the step that travels, as text, and is planned again there.
final class SqlComputation implements Computation {
  /** Operations whose loops cost less for a row than it costs to skip that row. */
  private static final Set<String> CHEAP =
      Set.of("=", "<", "<=", ">", ">=", "NOT", "+", "-", "*", "abs", "datediff");

  /** A cheap expression is computed for every row while one in this many is live. */
  private static final int DENSE_SHARE = 4;

  private final List<Integer> columns;
  private final Program program;
  private final boolean cheap;
  private final boolean negated;
  private final @Nullable DirectTest direct;
  private final Queue<TextVerdicts> idleVerdicts = new ConcurrentLinkedQueue<>();

  SqlComputation(Expr test) {
    columns = Expr.columnsOf(List.of(test));
    program = new Program(test);
    cheap = isCheap(test);
    negated = test.is("NOT");
    direct = DirectTest.of(negated ? test.arguments().getFirst() : test);
  }

  private static boolean isCheap(Expr expression) {
    return expression instanceof Expr.Apply apply
        ? CHEAP.contains(apply.name())
            && apply.arguments().stream().allMatch(SqlComputation::isCheap)
        : expression.type().isNumeric() || expression.type().isDated();
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(Column::at).toList();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    Batch batch = new Batch(columns, vectors, dictionaries, false);
    Evaluator general = general(batch);
    if (columns.size() == 1
        && batch.column(columns.getFirst()) instanceof Values.Bytes texts
        && texts.offsets().width() == Integer.BYTES) {
      general = remembering(texts, general);
    }
    return direct == null ? general : DirectEvaluator.over(direct, negated, batch, general);
  }

  private Evaluator remembering(Values.Bytes texts, Evaluator general) {
    return (morsel, live, nulls) -> {
      int count = Bits.count(live, morsel.wordCount());
      if (count < TextVerdicts.LEAST_ROWS || count * DENSE_SHARE < morsel.rowCount()) {
        general.test(morsel, live, nulls);
        return;
      }
      TextVerdicts verdicts = Objects.requireNonNullElseGet(idleVerdicts.poll(), TextVerdicts::new);
      try {
        verdicts.test(texts, morsel, live, nulls, general);
      } catch (IndexOutOfBoundsException e) {
        throw Layouts.malformed(texts.vector(), e);
      }
      idleVerdicts.add(verdicts);
    };
  }

  private Evaluator general(Batch batch) {
    return (morsel, live, nulls) -> {
      Program.Run run = program.borrow();
      Rows rows = run.rows();
      for (int word = 0, end; word < morsel.wordCount(); word = end) {
        end = take(batch, morsel, live, word, rows);
        if (rows.count > 0) {
          Slots result = run.evaluate();
          if (!result.allPresent) {
            reportAbsent(result, rows, morsel, live, nulls);
          }
          keepTrue(result, rows, live, word, end);
          if (!result.allPresent) {
            dropAbsent(result, rows, morsel, live);
          }
        }
      }
      program.giveBack(run);
    };
  }

  /** Takes the live rows of as many words as fit a stride, and returns the word after them. */
  private int take(Batch batch, Morsel morsel, long[] live, int firstWord, Rows rows) {
    int stride = program.stride();
    int start = firstWord * Long.SIZE;
    int length = Math.min(stride, morsel.rowCount() - start);
    int end = firstWord + Bits.words(length);
    if (Bits.count(live, firstWord, end) * (cheap ? DENSE_SHARE : 1) >= length) {
      rows.range(batch, morsel.firstRow() + start, length);
      return end;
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

  private static void reportAbsent(
      Slots result, Rows rows, Morsel morsel, long[] live, long[] nulls) {
    for (int i = result.nextAbsent(0); i < rows.count; i = result.nextAbsent(i + 1)) {
      int row = rows.at(i) - morsel.firstRow();
      if (Bits.get(live, row) && result.failed(i)) {
        String reason = result.reason(i);
        morsel.fail(row, () -> reason);
      } else if (Bits.get(live, row)) {
        Bits.set(nulls, row);
      }
    }
  }

  private static void dropAbsent(Slots result, Rows rows, Morsel morsel, long[] live) {
    for (int i = result.nextAbsent(0); i < rows.count; i = result.nextAbsent(i + 1)) {
      int row = rows.at(i) - morsel.firstRow();
      live[row / Long.SIZE] &= ~(1L << row);
    }
  }

  private static void keepTrue(Slots result, Rows rows, long[] live, int firstWord, int endWord) {
    for (int word = firstWord, i = 0; word < endWord; word++) {
      long computed = rows.isRange() ? Bits.lowest(rows.count - i) : live[word];
      live[word] &=
          computed == -1L ? packWord(result.longs, i) : packSome(result.longs, i, computed);
      i += Long.bitCount(computed);
    }
  }

  private static long packWord(long[] truths, int from) {
    long word = 0;
    for (int bit = 0; bit < Long.SIZE; bit += 4) {
      int i = from + bit;
      long four =
          (truths[i] & 1)
              | (truths[i + 1] & 1) << 1
              | (truths[i + 2] & 1) << 2
              | (truths[i + 3] & 1) << 3;
      word |= four << bit;
    }
    return word;
  }

  private static long packSome(long[] truths, int from, long rows) {
    long word = 0;
    int i = from;
    for (long rest = rows; rest != 0; rest &= rest - 1) {
      word |= Long.lowestOneBit(rest) & -(truths[i++] & 1);
    }
    return word;
  }
}
