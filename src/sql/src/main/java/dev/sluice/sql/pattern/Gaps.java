package dev.sluice.sql.pattern;

import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;

/** The stretches of one text that lie before, between and after its matches. */
final class Gaps {
  /** The start and end of each, counted from the start of the text. */
  private int[] bounds = new int[2];

  private int count;

  /** Starts again, with one that is yet to end. */
  void clear() {
    count = 1;
  }

  int count() {
    return count;
  }

  int start(int gap) {
    return bounds[2 * gap];
  }

  int end(int gap) {
    return bounds[2 * gap + 1];
  }

  /** Ends the last where a match starts, and starts another where the match ends. */
  void addMatch(int start, int end) {
    makeRoom(1);
    bounds[2 * count - 1] = start;
    bounds[2 * count++] = end;
  }

  /** Adds matches of one width, at the bits of {@code places} from an offset, but for overlaps. */
  void addMatches(int offset, long places, int width) {
    makeRoom(Long.SIZE);
    int[] all = bounds;
    int next = 2 * count - 1;
    long beyond = -1L << width;
    for (long rest = places; rest != 0; next += 2) {
      int place = Long.numberOfTrailingZeros(rest);
      all[next] = offset + place;
      all[next + 1] = offset + place + width;
      rest &= width == 1 ? rest - 1 : beyond << place;
    }
    count = (next + 1) / 2;
  }

  private void makeRoom(int matches) {
    if (2 * (count + matches) > bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * (count + matches));
    }
  }

  /** Keeps at most so many, of which the last runs to the end of the text. */
  void close(long most, int length) {
    count = (int) Math.min(count, most);
    bounds[2 * count - 1] = length;
  }

  /**
   * Sets some texts, from {@code slot} on, to those from {@code first} on, of a text at an offset.
   */
  void setRanges(int first, int offset, Slots out, int slot) {
    for (int gap = first, last = count; gap < last; gap++) {
      out.setRange(slot + gap - first, offset + start(gap), offset + end(gap));
    }
  }

  /** Sets a text to those of one at an offset in some bytes, with a separator between them. */
  void join(byte[] bytes, int offset, byte[] separator, Slots out, int i) {
    int first = out.reserve(end(count - 1) + (count - 1L) * separator.length);
    byte[] target = out.bytes;
    int at = first;
    for (int gap = 0, last = count - 1; gap <= last; gap++) {
      int length = end(gap) - start(gap);
      if (length <= Long.BYTES) {
        Utf8.setWord(target, at, Utf8.word(bytes, offset + start(gap)));
      } else {
        Utf8.copy(bytes, offset + start(gap), target, at, length);
      }
      at += length;
      for (int k = 0; gap < last && k < separator.length; k++) {
        target[at++] = separator[k];
      }
    }
    out.byteCount = at;
    out.setRange(i, first, at);
  }
}
