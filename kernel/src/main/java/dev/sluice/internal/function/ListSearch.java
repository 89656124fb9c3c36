package dev.sluice.internal.function;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Inputs;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Node;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Rows;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.ValueSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one node's kernel that searches a list for what its second argument gives. If that is a
 * constant, all the elements of a block are tested at once, and each list then reads its bits.
 */
public final class ListSearch {
  /** Its kernels unpack what they need. */
  public static final Traits TRAITS = Traits.FREE.costing(8);

  private static final int MOST_LENGTHS = 4;

  private final ElementMarks marks = new ElementMarks();
  private final Picks picks = new Picks();
  private final Kernel byValue = Kernel.perRow(this::pickEqual);
  private final Rows all = new Rows();
  private final Rows candidates = new Rows();

  /** Tests {@link #items} against the constants, if there are any. */
  private final @Nullable Node test;

  /** Tests their lengths, if they are texts, which rules most of them out in a vector loop. */
  private final @Nullable Node lengthTest;

  private Slots items;

  private ListSearch(Type type, List<Constant> constants) {
    List<Constant> present = constants.stream().filter(Constant::isPresent).toList();
    items = new Slots(type);
    test = among(present, _ -> items);
    List<Constant> lengths =
        type.storage() != Type.Storage.BYTES
            ? List.of()
            : present.stream()
                .map(text -> text.value().length(0))
                .distinct()
                .map(Constant::of)
                .toList();
    Node length =
        Operation.of(Texts.OCTET_LENGTH, true).nodes().create(Type.INT, new Node[] {_ -> items});
    lengthTest = lengths.size() > MOST_LENGTHS ? null : among(lengths, length);
  }

  private static @Nullable Node among(List<Constant> constants, Node subject) {
    return constants.isEmpty()
        ? null
        : new Membership(constants).create(Type.BOOLEAN, new Node[] {subject});
  }

  public static ListSearch of(Expr value) {
    return new ListSearch(
        value.type(), value instanceof Constant constant ? List.of(constant) : List.of());
  }

  /** A search for the elements of another list. */
  public static ListSearch ofAnyIn(Expr list) {
    return new ListSearch(
        list.type().element(),
        list instanceof Constant constant && constant.isPresent()
            ? elementsOf(constant)
            : List.of());
  }

  /** The elements of a list that is not NULL. */
  public static List<Constant> elementsOf(Constant list) {
    Slots value = list.value();
    return IntStream.range(value.starts[0], value.ends[0])
        .mapToObj(k -> Constant.of(value.type.element(), out -> out.copy(0, value.elements(), k)))
        .toList();
  }

  /** The first of a range of items that equals a value, or the end of the range. */
  public static int indexOf(Slots items, int start, int end, Slots value, int i) {
    int k = start;
    while (k < end && !Order.equal(items, k, value, i)) {
      k++;
    }
    return k;
  }

  /** NULL where no element matches and one is NULL. */
  public Kernel contains() {
    return (in, out) -> {
      search(in[0].elements(), in, out, byValue);
      setFound(out);
      doubtMisses(in[0], in[0], out);
    };
  }

  /** Counts from 1, and gives 0 where no element matches. */
  public Kernel position() {
    return (in, out) -> {
      search(in[0].elements(), in, out, byValue);
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = Math.max(0, picks.slots[i] + 1 - in[0].starts[i]);
      }
    };
  }

  /** The value that a map has for a key, or NULL. */
  public Kernel lookUp() {
    return (in, out) -> {
      Slots[] entries = in[0].elements().children;
      search(entries[0], in, out, byValue);
      picks.fill(out, entries[1]);
    };
  }

  /** NULL where no elements match, one is NULL, and neither list is empty. */
  public Kernel overlaps() {
    ValueSet set = new ValueSet(items.type);
    Kernel bySet = Kernel.perRow((in, _, i) -> picks.slots[i] = firstShared(in[0], in[1], i, set));
    return (in, out) -> {
      search(in[0].elements(), in, out, bySet);
      setFound(out);
      doubtMisses(in[0], in[1], out);
      doubtMisses(in[1], in[0], out);
    };
  }

  private void pickEqual(Slots[] in, Slots out, int i) {
    int slot = indexOf(items, in[0].starts[i], in[0].ends[i], in[1], i);
    picks.slots[i] = slot < in[0].ends[i] ? slot : -1;
  }

  private static int firstShared(Slots lists, Slots others, int i, ValueSet set) {
    set.restart(others.elements(), others.length(i));
    for (int k = others.starts[i]; lists.length(i) > 0 && k < others.ends[i]; k++) {
      set.add(k);
    }
    for (int k = lists.starts[i]; k < lists.ends[i]; k++) {
      if (lists.elements().has(k) && set.contains(lists.elements(), k)) {
        return k;
      }
    }
    return -1;
  }

  /** Picks each list's first match, with a kernel for one row unless there are constants. */
  private void search(Slots elements, Slots[] in, Slots out, Kernel byRow) {
    items = elements;
    picks.oneEach(out);
    if (test == null) {
      byRow.apply(new Slots[] {in[0].unpacked(), in[1].unpacked()}, out);
      return;
    }
    long[] wanted = candidates.narrow(all.range(Inputs.EMPTY, 0, elements.count));
    if (lengthTest != null) {
      long[] fits = lengthTest.evaluate(all).lanes.truths();
      for (int w = 0; w < all.words(); w++) {
        wanted[w] &= fits[w];
      }
    }
    Slots verdicts = test.evaluate(candidates);
    long[] truths = verdicts.lanes.truths();
    marks.pickFirst(in[0], w -> truths[w] & verdicts.presentWord(w), picks);
  }

  private void setFound(Slots out) {
    long[] truths = out.lanes.newTruths();
    for (int w = 0; w < out.words(); w++) {
      truths[w] = ~picks.missing(w);
    }
  }

  /** Makes FALSE into NULL where a list has a NULL element, unless the other list is empty. */
  private void doubtMisses(Slots lists, Slots others, Slots out) {
    if (lists.elements().allPresent) {
      return;
    }
    marks.pickFirst(lists, lists.elements()::nullWord, picks);
    for (int i = 0; i < out.count; i++) {
      picks.slots[i] |= (others.length(i) - 1) >> 31;
    }
    long[] truths = out.lanes.truths();
    for (int w = 0; w < out.words(); w++) {
      out.setNulls(w, out.presentWord(w) & ~truths[w] & ~picks.missing(w));
    }
  }
}
