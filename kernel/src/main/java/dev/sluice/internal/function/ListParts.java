package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Part;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;

/** Kernels that take parts of lists and structs. Each method makes a kernel for one node. */
public final class ListParts {
  public static final Kernel SIZE = Texts.OCTET_LENGTH;

  /** Takes a start that counts from 1 or back from -1, and a length. */
  public static final Kernel SLICE = Kernel.slicing(ListParts::slice);

  /** Takes a separator, and perhaps a text for NULLs, which are otherwise left out. */
  public static final Kernel JOIN = Kernel.perRow(ListParts::join).costing(20);

  private ListParts() {}

  /** Takes an index, which means what it does in a {@link Part.Element}. */
  public static Kernel element(String name, int first, boolean required) {
    Picks picks = new Picks();
    Kernel choose =
        Kernel.perRow(
            (in, _, i) -> {
              int index = in[1].intAt(i);
              if (first == 1 && index == 0) {
                throw new RowFailure(name + " counts from 1, or back from -1");
              }
              int needed = Part.Element.lengthNeeded(index, first);
              int slot = index < 0 ? in[0].ends[i] - needed : in[0].starts[i] + needed - 1;
              picks.slots[i] = slot | (in[0].length(i) - needed) >> 31;
              if (required && picks.slots[i] < 0) {
                throw new RowFailure(Part.Element.outside(index, in[0].length(i)));
              }
            });
    return (in, out) -> {
      picks.oneEach(out);
      choose.apply(in, out);
      picks.fill(out, in[0].elements());
    };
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

  private static void join(Slots[] in, Slots out, int i) {
    Slots items = in[0].elements();
    int gap = in[1].length(i);
    long shortGap = Utf8.head(in[1], i);
    int start = out.byteCount;
    for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
      boolean replaced = !items.allPresent && !items.has(k);
      if (!replaced || in.length == 3) {
        Slots part = replaced ? in[2] : items;
        int j = replaced ? i : k;
        int length = part.length(j);
        TextEdits.checkSize(out.byteCount - start);
        int at = out.reserve((long) length + gap);
        Utf8.copy(part.bytes, part.starts[j], out.bytes, at, length);
        Utf8.setWord(out.bytes, at + length, shortGap);
        if (gap > Long.BYTES) {
          Utf8.copy(in[1].bytes, in[1].starts[i], out.bytes, at + length, gap);
        }
      }
    }
    // Each part was given a separator, and the last needs none.
    out.setRange(i, start, Math.max(start, out.byteCount - gap));
  }
}
