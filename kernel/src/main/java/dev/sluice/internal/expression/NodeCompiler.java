package dev.sluice.internal.expression;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one thread's nodes for an expression. */
final class NodeCompiler {
  /** What some place in the expression has computed of a part that stands in several places. */
  private static final class Known {
    final Rows rows = new Rows();
    @Nullable Slots result;
    int places;

    boolean covers(Rows wanted) {
      long missing = rows.block ^ wanted.block;
      for (int w = 0; missing == 0 && w < wanted.words(); w++) {
        missing = wanted.wanted(w) & ~rows.wanted(w);
      }
      return missing == 0;
    }
  }

  /** The table of each takes 128 KB, and a CASE may have thousands of branches. */
  private static final int MOST_MEMOS = 32;

  private final Expr expression;
  private final Map<Expr.Input, Expr.Input> inputs = new HashMap<>();
  private final IdentityHashMap<Expr, Known> parts = new IdentityHashMap<>();
  private int memos;

  NodeCompiler(Expr expression) {
    this.expression = expression;
    count(expression);
  }

  Node root() {
    return compile(expression, false);
  }

  private Known known(Expr part) {
    Expr same =
        part instanceof Expr.Input input ? inputs.computeIfAbsent(input, first -> first) : part;
    return parts.computeIfAbsent(same, _ -> new Known());
  }

  private void count(Expr part) {
    if (!(part instanceof Expr.Constant) && known(part).places++ == 0) {
      part.arguments().forEach(this::count);
    }
  }

  private Node compile(Expr part, boolean withinOneColumn) {
    return switch (part) {
      case Expr.Constant constant -> new Repeated(constant.value());
      case Expr.Input input -> shared(input, reading(input));
      case Expr.Apply apply -> {
        boolean oneColumn = apply.soleColumn() >= 0;
        Node[] arguments = new Node[apply.arguments().size()];
        for (int i = 0; i < arguments.length; i++) {
          arguments[i] = compile(apply.arguments().get(i), oneColumn);
        }
        Node node = apply.operation().nodes().create(apply.type(), arguments);
        yield shared(apply, oneColumn && !withinOneColumn ? oncePerValue(apply, node) : node);
      }
    };
  }

  private Node oncePerValue(Expr.Apply apply, Node node) {
    Expr.Input input = apply.firstInput();
    // The memo is one more place that reads the column.
    known(input).places++;
    boolean remembers = memos < MOST_MEMOS && OncePerValue.isWorthRemembering(apply, input);
    memos += remembers ? 1 : 0;
    return new OncePerValue(apply.type(), node, input, shared(input, reading(input)), remembers);
  }

  private static Node reading(Expr.Input input) {
    Slots out = new Slots(input.type());
    return rows -> rows.batch.read(input, rows, out);
  }

  /** Each place keeps a node of its own, so that no result changes while another place holds it. */
  private Node shared(Expr part, Node node) {
    Known known = known(part);
    return rows -> {
      if (known.places == 1) {
        return node.evaluate(rows);
      }
      Slots result = known.result;
      if (result == null || !known.covers(rows)) {
        result = node.evaluate(rows);
        known.result = result;
        known.rows.narrow(rows);
      }
      return result;
    };
  }
}
