package dev.sluice.internal.expression;

import dev.sluice.internal.column.Values;
import org.jspecify.annotations.Nullable;

/**
 * Computes an expression of one column once for each of that column's values. It knows values by
 * their codes if the column is dictionary or run-end encoded. Otherwise it remembers short texts
 * and integers of a narrow range, such as dates, for as long as that saves time.
 */
final class OncePerValue implements Node {
  /** The codes of one batch, with their results. */
  record Coded(ColumnReader reader, Slots codes, Memo memo) {}

  /** A cheaper expression is sooner computed than looked up. */
  private static final int LEAST_COST_OF_INTEGERS = 3;

  private static final int LEAST_COST_OF_TEXT = 4;

  private final Node node;
  private final Expr.Input input;
  private final Node values;
  private final Slots out;
  private final boolean remembers;
  private final Payoff payoff = new Payoff();
  private @Nullable Memo memo;

  OncePerValue(Type type, Node node, Expr.Input input, Node values, boolean remembers) {
    this.node = node;
    this.input = input;
    this.values = values;
    this.remembers = remembers;
    out = new Slots(type);
  }

  /** Whether it may pay to remember an expression's results for a column that is not encoded. */
  static boolean isWorthRemembering(Expr expression, Expr.Input input) {
    Type type = input.type();
    return input.path().isEmpty()
        && (type.storage() == Type.Storage.BYTES
            ? expression.cost() >= LEAST_COST_OF_TEXT
            : (type.isIntegral() || type.is(Type.Kind.DATE))
                && expression.cost() >= LEAST_COST_OF_INTEGERS);
  }

  @Override
  public Slots evaluate(Rows rows) {
    // With more values than rows, too few would repeat to pay for the table.
    if (rows.batch.column(input.column()) instanceof Values.Indirect encoded
        && encoded.values().length() <= encoded.length()) {
      return byCode(rows, encoded);
    }
    if (!remembers) {
      return node.evaluate(rows);
    }
    // Both ways read the column, so that is not timed.
    Slots block = values.evaluate(rows);
    long start = System.nanoTime();
    Slots result = payoff.favoursMemo() && !block.anyFailed ? byValue(rows, block) : null;
    if (result != null) {
      payoff.noteRemembered(System.nanoTime() - start, rows.wantedCount());
    } else {
      result = node.evaluate(rows);
      payoff.noteComputed(System.nanoTime() - start, rows.wantedCount());
    }
    return result;
  }

  private Slots byCode(Rows rows, Values.Indirect encoded) {
    Coded coded = rows.batch.memos.get(this);
    if (coded == null || coded.memo().isFull()) {
      coded =
          new Coded(
              CodeReaders.of(encoded),
              new Slots(CodeReaders.typeOf(encoded)),
              new Memo(new IntegerIndex(0, encoded.values().length()), out.type));
      rows.batch.memos.put(this, coded);
    }
    return coded
        .memo()
        .evaluate(
            node, rows, rows.batch.read(coded.reader(), input.column(), rows, coded.codes()), out);
  }

  /** Null if the values lie too far apart for a table. */
  private @Nullable Slots byValue(Rows rows, Slots block) {
    Memo current = memo;
    // If this block throws, the memo is left half updated.
    memo = null;
    if (current == null) {
      ValueIndex index =
          block.storage == Type.Storage.BYTES ? new TextIndex() : IntegerIndex.around(block);
      if (index == null) {
        payoff.rest();
        return null;
      }
      current = new Memo(index, out.type);
    }
    Slots result = current.evaluate(node, rows, block, out);
    // A failure may depend on more than the value, as when a pattern has used up its steps.
    memo = current.isFull() || current.holdsFailure() ? null : current;
    return result;
  }
}
