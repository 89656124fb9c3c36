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

  private final ElementMarks matches = new ElementMarks();
  private final ElementMarks nulls = new ElementMarks();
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
    Kernel search = Kernel.testing((in, i) -> find(in, i) < in[0].ends[i]);
    return (in, out) -> {
      testAll(in[0].elements(), in);
      search.apply(in, out);
      doubtMisses(in[0], in[0], out);
    };
  }

  /** Counts from 1, and gives 0 where no element matches. */
  public Kernel position() {
    Kernel search =
        Kernel.perRow(
            (in, out, i) -> {
              int slot = find(in, i);
              out.longs[i] = (slot - in[0].starts[i] + 1) & (slot - in[0].ends[i]) >> 31;
            });
    return (in, out) -> {
      testAll(in[0].elements(), in);
      search.apply(in, out);
    };
  }

  /** The value that a map has for a key, or NULL. */
  public Kernel lookUp() {
    Picks picks = new Picks();
    Kernel search = Kernel.perRow((in, _, i) -> picks.setWithin(in[0], i, find(in, i)));
    return (in, out) -> {
      Slots[] entries = in[0].elements().children;
      testAll(entries[0], in);
      picks.oneEach(out);
      search.apply(in, out);
      picks.fill(out, entries[1]);
    };
  }

  /** NULL where no elements match, one is NULL, and neither list is empty. */
  public Kernel overlaps() {
    ValueSet set = new ValueSet(items.type);
    Kernel search =
        test != null
            ? Kernel.testing((in, i) -> matches.any(in[0], i))
            : Kernel.testing((in, i) -> overlap(in[0], in[1], i, set));
    return (in, out) -> {
      testAll(in[0].elements(), in);
      search.apply(in, out);
      doubtMisses(in[0], in[1], out);
      doubtMisses(in[1], in[0], out);
    };
  }

  private static boolean overlap(Slots a, Slots b, int i, ValueSet set) {
    set.restart(a.elements(), a.length(i));
    for (int k = a.starts[i]; k < a.ends[i]; k++) {
      set.add(k);
    }
    for (int k = b.starts[i]; a.length(i) > 0 && k < b.ends[i]; k++) {
      if (b.elements().has(k) && set.contains(b.elements(), k)) {
        return true;
      }
    }
    return false;
  }

  private void testAll(Slots elements, Slots[] in) {
    items = elements;
    if (test == null) {
      in[0].unpacked();
      in[1].unpacked();
      return;
    }
    Rows tested = all.range(Inputs.EMPTY, 0, elements.count);
    if (lengthTest != null) {
      long[] fits = lengthTest.evaluate(all).lanes.truths();
      long[] wanted = candidates.narrow(all);
      for (int w = 0; w < all.words(); w++) {
        wanted[w] &= fits[w];
      }
      tested = candidates;
    }
    Slots verdicts = test.evaluate(tested);
    long[] truths = verdicts.lanes.truths();
    matches.mark(elements, w -> truths[w] & verdicts.presentWord(w));
  }

  /** The slot of the first match. If there is none, the list's end or beyond. */
  private int find(Slots[] in, int i) {
    return test != null
        ? matches.first(in[0], i)
        : indexOf(items, in[0].starts[i], in[0].ends[i], in[1], i);
  }

  /** Makes FALSE into NULL where a list has a NULL element, unless the other list is empty. */
  private void doubtMisses(Slots lists, Slots others, Slots out) {
    Slots elements = lists.elements();
    if (elements.allPresent) {
      return;
    }
    nulls.mark(elements, elements::nullWord);
    long[] truths = out.lanes.truths();
    for (int w = 0; w < out.words(); w++) {
      long doubted = 0;
      for (long rest = out.presentWord(w) & ~truths[w]; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        doubted |= (nulls.any(lists, i) && others.length(i) > 0 ? 1L : 0L) << i;
      }
      out.setNulls(w, doubted);
    }
  }
}
