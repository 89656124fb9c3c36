package dev.sluice.sql;

import java.util.Arrays;
import java.util.List;

/** The operations that compute each later operand for just the rows that are still unsettled. */
abstract class Branches implements Node {
  static final String CASE = "CASE";
  static final String COALESCE = "coalesce";

  final Slots out;

  /** The rows that are unsettled, and the slot of each in the result. */
  Rows open = new Rows();

  int[] slots = {};

  private final Rows narrowed = new Rows();
  private final Node[] operands;

  private Branches(Type type, Node[] operands) {
    this.operands = operands;
    out = new Slots(type);
  }

  /** AND, which FALSE settles, or OR, which TRUE does. */
  static Expr junction(Call call, boolean settling, List<Expr> terms) {
    return call.node(Type.BOOLEAN, (type, nodes) -> new Junction(nodes, settling), terms);
  }

  /** Takes conditions and results in turn, and last the result for the other rows. */
  static Expr cases(Call call, List<Expr> parts) {
    return call.named(CASE).node(parts.getLast().type(), Cases::new, parts);
  }

  static Expr coalesce(Call call, List<Expr> options) {
    return call.named(COALESCE).node(options.getFirst().type(), Coalesce::new, options);
  }

  @Override
  public final Slots evaluate(Rows rows) {
    out.reset(rows.count);
    if (slots.length < rows.count) {
      slots = new int[rows.count];
    }
    for (int i = 0; i < rows.count; i++) {
      slots[i] = i;
    }
    open = rows;
    run(operands);
    return out;
  }

  abstract void run(Node[] operands);

  /** Leaves open the rows whose slots are the first so many of {@link #slots}. */
  final void narrow(Rows all, int count) {
    narrowed.clear(all.batch, count).count = count;
    for (int k = 0; k < count; k++) {
      narrowed.listed[k] = all.at(slots[k]);
    }
    open = count == all.count ? all : narrowed;
  }

  private static final class Junction extends Branches {
    private final long settling;
    private boolean[] unknown = {};

    Junction(Node[] terms, boolean settling) {
      super(Type.BOOLEAN, terms);
      this.settling = settling ? 1 : 0;
    }

    @Override
    void run(Node[] terms) {
      Rows all = open;
      if (unknown.length < all.count) {
        unknown = new boolean[all.count];
      }
      boolean anyUnknown = false;
      for (int t = 0; t < terms.length && open.count > 0; t++) {
        Slots term = terms[t].evaluate(open);
        anyUnknown |= !term.allPresent;
        narrow(all, term.allPresent ? settleKnown(term.longs) : settle(term));
      }
      for (int k = 0; anyUnknown && k < open.count; k++) {
        if (unknown[slots[k]]) {
          out.setNull(slots[k]);
        }
      }
      if (anyUnknown) {
        Arrays.fill(unknown, false);
      }
    }

    /** Has no branch that depends on the data. */
    private int settleKnown(long[] truths) {
      int kept = 0;
      for (int k = 0, count = open.count; k < count; k++) {
        int slot = slots[k];
        out.longs[slot] = truths[k];
        slots[kept] = slot;
        kept += (int) (truths[k] ^ settling);
      }
      return kept;
    }

    private int settle(Slots term) {
      int kept = 0;
      for (int k = 0; k < open.count; k++) {
        int slot = slots[k];
        if (term.failed(k)) {
          out.setAbsent(slot, term, k);
        } else {
          unknown[slot] |= !term.has(k);
          out.longs[slot] = term.has(k) ? term.longs[k] : 1 - settling;
          slots[kept] = slot;
          kept += (int) (out.longs[slot] ^ settling);
        }
      }
      return kept;
    }
  }

  private static final class Cases extends Branches {
    private final Rows chosen = new Rows();
    private int[] chosenSlots = {};

    Cases(Type type, Node[] parts) {
      super(type, parts);
    }

    @Override
    void run(Node[] parts) {
      Rows all = open;
      if (chosenSlots.length < all.count) {
        chosenSlots = new int[all.count];
      }
      for (int p = 0; p + 1 < parts.length && open.count > 0; p += 2) {
        Slots test = parts[p].evaluate(open);
        chosen.clear(all.batch, open.count);
        int kept = 0;
        for (int k = 0; k < open.count; k++) {
          if (test.failed(k)) {
            out.setAbsent(slots[k], test, k);
          } else if (test.has(k) && test.isTrue(k)) {
            chosenSlots[chosen.count] = slots[k];
            chosen.add(open.at(k));
          } else {
            slots[kept++] = slots[k];
          }
        }
        fill(parts[p + 1], chosen, chosenSlots);
        narrow(all, kept);
      }
      fill(parts[parts.length - 1], open, slots);
    }

    private void fill(Node result, Rows rows, int[] targets) {
      if (rows.count > 0) {
        Slots values = result.evaluate(rows);
        for (int k = 0; k < rows.count; k++) {
          out.copy(targets[k], values, k);
        }
      }
    }
  }

  private static final class Coalesce extends Branches {
    Coalesce(Type type, Node[] options) {
      super(type, options);
    }

    @Override
    void run(Node[] options) {
      Rows all = open;
      for (int o = 0; o < options.length && open.count > 0; o++) {
        Slots option = options[o].evaluate(open);
        int kept = 0;
        for (int k = 0; k < open.count; k++) {
          if (option.states[k] == Slots.NULL && o + 1 < options.length) {
            slots[kept++] = slots[k];
          } else {
            out.copy(slots[k], option, k);
          }
        }
        narrow(all, kept);
      }
    }
  }
}
