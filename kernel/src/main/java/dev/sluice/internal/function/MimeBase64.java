package dev.sluice.internal.function;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;
import java.util.Base64;

/**
 * Base64 in lines of 76 characters. The JDK's encoder is quick only over many bytes, so it is given
 * a whole block at once, in which zeros fill each row to a whole group of three bytes.
 */
public final class MimeBase64 implements Kernel {
  private static final int LINE_LENGTH = 76;
  private static final byte[] LINE_BREAK = {'\r', '\n'};

  public static final Kernel DECODE = Kernel.perRow(MimeBase64::decode).costing(30);

  private final Slots groups = new Slots(Type.BINARY);
  private final Kernel toGroups = Kernel.perRow(this::group);
  private final Kernel toLines = Kernel.perRow(MimeBase64::finish);

  /** Encodes, for one node. */
  @Override
  public void apply(Slots[] in, Slots out) {
    groups.reset(0);
    toGroups.apply(in, out);
    out.reserve(groups.byteCount / 3 * 4L);
    Base64.getEncoder().encode(Arrays.copyOf(groups.bytes, groups.byteCount), out.bytes);
    toLines.apply(in, out);
  }

  private void group(Slots[] in, Slots out, int i) {
    int length = in[0].length(i);
    TextEdits.checkSize(4L * length / 3);
    int at = groups.reserve((length + 2) / 3 * 3L);
    Utf8.copy(in[0].bytes, in[0].starts[i], groups.bytes, at, length);
    Utf8.setWord(groups.bytes, at + length, 0);
    out.setRange(i, at / 3 * 4, groups.byteCount / 3 * 4);
  }

  private static void finish(Slots[] in, Slots out, int i) {
    int start = out.starts[i];
    int end = out.ends[i];
    // Each zero that filled the last group becomes a '='.
    int zeros = (end - start) / 4 * 3 - in[0].length(i);
    if (end > start) {
      out.bytes[end - 1] ^= (byte) (('A' ^ '=') * ((zeros + 1) >> 1));
      out.bytes[end - 2] ^= (byte) (('A' ^ '=') * (zeros >> 1));
    }
    if (end - start > LINE_LENGTH) {
      out.begin(i);
      for (int at = start; at < end; at += LINE_LENGTH) {
        out.append(i, LINE_BREAK, 0, at == start ? 0 : LINE_BREAK.length);
        out.append(i, out.bytes, at, Math.min(end, at + LINE_LENGTH));
      }
    }
  }

  private static void decode(Slots[] in, Slots out, int i) {
    byte[] text = Arrays.copyOfRange(in[0].bytes, in[0].starts[i], in[0].ends[i]);
    try {
      out.setBytes(i, Base64.getMimeDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw new RowFailure(Spelling.quote(in[0].string(i)) + " is not Base64");
    }
  }
}
