package dev.sluice.sql.pattern;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Finds where a match could start, by which bytes may stand first in one, second, and so on. */
final class Opening {
  private static final int LONGEST = 16;

  /** Multiplying by it brings the high bits of eight bytes together in the highest. */
  private static final long GATHER = 0x0002040810204081L;

  /** How many bytes it knows of. None, if a match may be empty. */
  final int width;

  /** Whether those bytes are all of a match, and all that it asks. */
  final boolean isWhole;

  /** For each byte, the bits of the places where it may not stand. */
  private final int[] barred = new int[1 << Byte.SIZE];

  /** Its one byte, eight times, if it is no more than that. Otherwise 0. */
  private final long sole;

  Opening(Nfa nfa) {
    Arrays.fill(barred, -1);
    int place = 0;
    boolean ascii = true;
    BitSet steps = nfa.closure(nfa.entry(), _ -> true);
    for (; ascii && place < LONGEST && !Nfa.accepts(steps); place++) {
      for (int at = steps.nextSetBit(0); at >= 0; at = steps.nextSetBit(at + 1)) {
        CharacterSet set = Nfa.setOf(nfa.steps.get(at));
        if (set != null) {
          allow(set, place);
          ascii &= set.withinAscii;
        }
      }
      steps = nfa.closure(nfa.after(steps, _ -> true), _ -> true);
    }
    width = place;
    isWhole =
        ascii
            && Nfa.accepts(steps)
            && nfa.steps.stream().skip(1).allMatch(Nfa.Take.class::isInstance);
    Arrays.setAll(barred, b -> barred[b] & (int) Bits.lowest(width));
    int[] allowed = IntStream.range(0, barred.length).filter(b -> barred[b] == 0).toArray();
    sole = width == 1 && allowed.length == 1 ? Bits.repeated((byte) allowed[0]) : 0;
  }

  private void allow(CharacterSet set, int place) {
    for (int b = 0; b < barred.length; b++) {
      if (b <= Byte.MAX_VALUE
          ? set.contains(b)
          : !set.withinAscii && Utf8.startsCharacter((byte) b)) {
        barred[b] &= ~(1 << place);
      }
    }
  }

  /** How many offsets one call of {@link #places} covers. */
  int reach() {
    return Long.SIZE - width + 1;
  }

  /** A bit for each offset from {@code from} at which the opening lies. */
  long places(byte[] bytes, int from, int end) {
    int length = Math.min(end - from, Long.SIZE);
    long places = sole != 0 ? ofSoleByte(bytes, from, length) : byShiftOr(bytes, from, length);
    return places & Bits.lowest(Math.max(0, length - width + 1));
  }

  private long ofSoleByte(byte[] bytes, int from, int length) {
    long places = 0;
    int read = 0;
    do {
      long word = Utf8.word(bytes, from + read) ^ sole;
      long zeros = ~(((word & ~Utf8.HIGH_BITS) + ~Utf8.HIGH_BITS) | word) & Utf8.HIGH_BITS;
      places |= (zeros * GATHER) >>> -Byte.SIZE << read;
      read += Long.BYTES;
    } while (read < length);
    return places;
  }

  private long byShiftOr(byte[] bytes, int from, int length) {
    long misses = 0;
    int read = 0;
    for (; read < length; read += Long.BYTES) {
      long word = Utf8.word(bytes, from + read);
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        misses = misses << 1 | barred[(int) (word >>> shift) & 0xFF];
      }
    }
    return Long.reverse(~misses) >>> -read;
  }
}
