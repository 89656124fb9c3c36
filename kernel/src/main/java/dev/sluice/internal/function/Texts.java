package dev.sluice.internal.function;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Segments;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Kernels that measure or search text. Positions count characters from 1, or bytes for BINARY. */
public final class Texts {
  private static final Kernel CHARACTERS =
      Kernel.perRow((in, out, i) -> out.longs[i] = Utf8.length(in[0], i));

  public static final Kernel OCTET_LENGTH =
      Kernel.of(Traits.FREE, (in, out) -> lengths(in[0], out));

  public static final Kernel LENGTH =
      Kernel.of(
          Traits.FREE.costing(2),
          (in, out) -> (isByteWise(in[0]) ? OCTET_LENGTH : CHARACTERS).apply(in, out));

  /** The code point of the first character, or 0. */
  public static final Kernel FIRST_CODE =
      Kernel.perRow((in, out, i) -> out.longs[i] = firstCode(in[0], i)).total(1);

  public static final Kernel CONTAINS =
      Kernel.testing((in, i) -> find(in[0], in[0].starts[i], in[1], i) >= 0).total(5);

  public static final Kernel STARTS_WITH =
      Kernel.testing(
              (in, i) -> Utf8.matchesAt(in[0].bytes, in[0].starts[i], in[0].ends[i], in[1], i))
          .total(2);

  public static final Kernel ENDS_WITH =
      Kernel.testing(
              (in, i) ->
                  Utf8.matchesAt(
                      in[0].bytes,
                      Math.max(in[0].starts[i], in[0].ends[i] - in[1].length(i)),
                      in[0].ends[i],
                      in[1],
                      i))
          .total(2);

  /** Takes where to start, the part to find, and the text. It gives 0 if there is none. */
  public static final Kernel POSITION =
      Kernel.perRow(
              (in, out, i) ->
                  out.longs[i] = in[0].longs[i] < 1 ? 0 : position(in[2], in[1], i, in[0].longs[i]))
          .total(5);

  /** Takes the text and the part to find. */
  public static final Kernel FIRST_POSITION =
      Kernel.perRow((in, out, i) -> out.longs[i] = position(in[0], in[1], i, 1)).total(5);

  public static final Kernel LEVENSHTEIN =
      Kernel.perRow((in, out, i) -> out.longs[i] = distance(in[0], in[1], i));

  private Texts() {}

  static boolean isByteWise(Slots texts) {
    return texts.type.is(Type.Kind.BINARY) || Utf8.isAscii(texts);
  }

  static int find(Slots text, int from, Slots part, int i) {
    return Utf8.indexOf(text.bytes, from, text.ends[i], part, i);
  }

  private static void lengths(Slots text, Slots out) {
    MemorySegment lanes = Segments.local(out.lanes.newNumbers());
    int[] starts = text.starts;
    int[] ends = text.ends;
    for (int i = 0, count = out.count; i < count; i++) {
      lanes.set(JAVA_INT_UNALIGNED, 4L * i, ends[i] - starts[i]);
    }
  }

  private static int firstCode(Slots text, int i) {
    byte first = (byte) Utf8.head(text, i);
    return first >= 0
        ? first
        : new String(text.bytes, text.starts[i], Math.min(Integer.BYTES, text.length(i)), UTF_8)
            .codePointAt(0);
  }

  private static int position(Slots text, Slots part, int i, long start) {
    if (part.length(i) == 0) {
      return 1;
    }
    int first = text.starts[i];
    int at =
        find(
            text,
            start == 1 ? first : Utf8.advance(text.bytes, first, text.ends[i], start - 1),
            part,
            i);
    return at < 0 ? 0 : (Utf8.isAscii(text) ? at - first : Utf8.length(text.bytes, first, at)) + 1;
  }

  private static int distance(Slots a, Slots b, int i) {
    int[] one = codePoints(a, i);
    int[] other = codePoints(b, i);
    if ((long) one.length * other.length > Budget.MOST_STEPS) {
      throw new RowFailure("the texts are too long for levenshtein");
    }
    int[] costs = new int[other.length + 1];
    Arrays.setAll(costs, j -> j);
    for (int character : one) {
      int diagonal = costs[0]++;
      int left = costs[0];
      for (int j = 1; j < costs.length; j++) {
        int replacing = diagonal + Integer.signum(character ^ other[j - 1]);
        diagonal = costs[j];
        left = Math.min(Math.min(replacing, diagonal + 1), left + 1);
        costs[j] = left;
      }
    }
    return costs[other.length];
  }

  private static int[] codePoints(Slots text, int i) {
    if (!Utf8.isAscii(text.bytes, text.starts[i], text.ends[i])) {
      return text.string(i).codePoints().toArray();
    }
    int[] characters = new int[text.length(i)];
    for (int k = 0; k < characters.length; k++) {
      characters[k] = text.bytes[text.starts[i] + k];
    }
    return characters;
  }
}
