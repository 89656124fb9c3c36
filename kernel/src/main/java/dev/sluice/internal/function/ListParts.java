package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import java.util.Arrays;

/**
 * Kernels that take parts of lists and structs. Each call makes a kernel for one node, and none
 * copies a text.
 */
public final class ListParts {
  public static final Kernel SIZE = Texts.OCTET_LENGTH;

  /** Takes a start that counts from 1 or back from -1, and a length. */
  public static final Kernel SLICE = Kernel.slicing(ListParts::slice);

  private ListParts() {}

  /**
   * Takes an index.
   *
   * @param name the function, for an error
   * @param first the first index; where it is 1, negative ones count from the end
   * @param required whether an index outside the list fails, or gives NULL
   */
  public static Kernel element(String name, int first, boolean required) {
    Picks picks = new Picks();
    Kernel choose =
        Kernel.perRow(
            (in, _, i) -> {
              int index = in[1].intAt(i);
              if (first == 1 && index == 0) {
                throw new RowFailure(name + " counts from 1, or back from -1");
              }
              picks.setWithin(
                  in[0], i, index + (first == 1 && index < 0 ? in[0].ends[i] : in[0].starts[i] - first));
              if (required && picks.slots[i] < 0) {
                throw outside(index, in[0].length(i));
              }
            });
    return (in, out) -> {
      picks.oneEach(out);
      choose.apply(in, out);
      picks.fill(out, in[0].elements());
    };
  }

  private static RowFailure outside(int index, int length) {
    return new RowFailure(
        "index "
            + index
            + " is outside an array of "
            + length
            + "; get and try_element_at give NULL instead");
  }

  /** One field of a struct. */
  public static Kernel field(int field) {
    Picks all = new Picks();
    return (in, out) -> share(in[0].children[field], all, out);
  }

  /** One field of each struct in a list. */
  public static Kernel fieldOfEach(int field) {
    Picks all = new Picks();
    return (in, out) -> {
      Slots structs = in[0].elements();
      System.arraycopy(in[0].starts, 0, out.starts, 0, out.count);
      System.arraycopy(in[0].ends, 0, out.ends, 0, out.count);
      out.elements().reset(structs.count).inherit(structs, true);
      share(structs.children[field], all, out.elements());
      out.elements().unpacked();
    };
  }

  private static void share(Slots source, Picks all, Slots out) {
    if (all.count < out.count) {
      all.reserve(out.count - all.count);
      Arrays.setAll(all.slots, i -> i);
    }
    out.pick(source, all.slots, true);
  }

  public static Kernel reverse() {
    Picks picks = new Picks();
    return picks.rearranging(
        (in, out, i) -> {
          int start = picks.reserve(in[0].length(i));
          for (int k = start; k < picks.count; k++) {
            picks.slots[k] = in[0].ends[i] - 1 - (k - start);
          }
          out.setRange(i, start, picks.count);
        });
  }

  private static void slice(Slots[] in, Slots out, int i) {
    long start = in[1].longs[i];
    if (start == 0 || in[2].longs[i] < 0) {
      throw new RowFailure(
          "slice counts from 1 or back from -1, and its length cannot be negative");
    }
    int end = in[0].ends[i];
    long from = start > 0 ? in[0].starts[i] + start - 1 : end + start;
    int first = from < in[0].starts[i] ? end : (int) Math.min(from, end);
    out.setRange(i, first, (int) Math.min(end, first + in[2].longs[i]));
  }
}
