package dev.sluice.internal.expression;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.LongNeedle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Works on ranges of UTF-8 bytes, where a character is a code point. */
public final class Utf8 {
  /** The most bytes that share a word with their count. */
  public static final int LONGEST_SHORT = Long.BYTES - 1;

  /** The spare bytes at the end of an array of texts, so that they can be handled by the word. */
  public static final int SLACK = 4 * Long.BYTES;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  public static final long HIGH_BITS = ONES << 7;

  private Utf8() {}

  /** Whether all the bytes behind some texts are ASCII, so that a byte is a character. */
  public static boolean isAscii(Slots texts) {
    Boolean ascii = texts.ascii;
    if (ascii == null) {
      ascii = isAscii(texts.bytes, 0, texts.byteCount);
      texts.ascii = ascii;
    }
    return ascii;
  }

  public static boolean isAscii(byte[] bytes, int start, int end) {
    int words = (end - start) / Long.BYTES;
    long seen = head(bytes, start + words * Long.BYTES, (end - start) % Long.BYTES);
    for (int w = 0; w < words; w++) {
      seen |= word(bytes, start + w * Long.BYTES);
    }
    return (seen & HIGH_BITS) == 0;
  }

  /** The eight bytes at an offset. */
  public static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Whether a character of two bytes, well formed, starts at an offset before {@code end}. */
  public static boolean startsPair(byte[] bytes, int at, int end) {
    return bytes[at] >= (byte) 0xC2
        && bytes[at] <= (byte) 0xDF
        && at + 1 < end
        && !startsCharacter(bytes[at + 1]);
  }

  public static void setWord(byte[] bytes, int at, long word) {
    WORD.set(bytes, at, word);
  }

  /** Copies bytes, and may spoil {@link #SLACK} more of the target, as no call is then needed. */
  public static void copy(byte[] source, int from, byte[] target, int to, int length) {
    if (length > SLACK || from > source.length - SLACK) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    long a = word(source, from);
    long b = word(source, from + 8);
    long c = word(source, from + 16);
    long d = word(source, from + 24);
    setWord(target, to, a);
    setWord(target, to + 8, b);
    setWord(target, to + 16, c);
    setWord(target, to + 24, d);
  }

  /** Up to the first eight bytes of a text, with zeros after its end. */
  public static long head(Slots texts, int i) {
    return head(texts.bytes, texts.starts[i], texts.length(i));
  }

  public static long head(byte[] bytes, int start, int length) {
    return word(bytes, start) & Bits.lowestBytes(length);
  }

  /** A word that equals another text's just when the texts are equal, if either is short. */
  public static long shortKey(Slots texts, int i) {
    int length = Math.min(texts.length(i), Long.BYTES);
    return head(texts.bytes, texts.starts[i], Math.min(length, LONGEST_SHORT))
        | (long) length << (LONGEST_SHORT * Byte.SIZE);
  }

  /** It has no branch on the first text unless the second is long, so a constant goes second. */
  public static boolean equal(Slots a, int i, Slots b, int j) {
    int length = b.length(j);
    return differ(a.bytes, a.starts[i], b.bytes, b.starts[j], length, a.length(i) ^ length) == 0;
  }

  /**
   * Not zero if so many bytes differ, or if {@code known} is not zero. The first may then be fewer.
   */
  private static long differ(byte[] a, int aStart, byte[] b, int bStart, int length, long known) {
    long differences = known | (head(a, aStart, length) ^ head(b, bStart, length));
    if (length <= Long.BYTES) {
      return differences;
    }
    differences |=
        (word(a, aStart + 8) ^ word(b, bStart + 8)) & Bits.lowestBytes(length - Long.BYTES);
    return length <= 2 * Long.BYTES || differences != 0
        ? differences
        : Arrays.mismatch(a, aStart, aStart + length, b, bStart, bStart + length) + 1;
  }

  /** Orders by unsigned bytes. */
  public static int compare(Slots a, int i, Slots b, int j) {
    int order =
        Branchless.compareUnsigned(Long.reverseBytes(head(a, i)), Long.reverseBytes(head(b, j)));
    if (Math.min(a.length(i), b.length(j)) <= Long.BYTES) {
      return 2 * order + Integer.signum(a.length(i) - b.length(j));
    }
    return order != 0
        ? order
        : Arrays.compareUnsigned(a.bytes, a.starts[i], a.ends[i], b.bytes, b.starts[j], b.ends[j]);
  }

  public static boolean startsCharacter(byte b) {
    return (b & 0xC0) != 0x80;
  }

  public static int length(byte[] bytes, int start, int end) {
    int count = end - start;
    for (int at = start; at < end; at += Long.BYTES) {
      long word = head(bytes, at, end - at);
      // Sums the bytes that continue a character.
      count -= (int) ((((word & ~(word << 1) & HIGH_BITS) >>> 7) * ONES) >>> 56);
    }
    return count;
  }

  public static int length(Slots texts, int i) {
    return length(texts.bytes, texts.starts[i], texts.ends[i]);
  }

  /** The offset so many characters on from {@code start}, or {@code end} if that comes first. */
  public static int advance(byte[] bytes, int start, int end, long characters) {
    int reach = Math.clamp(characters, 0, end - start);
    if (isAscii(bytes, start, Math.min(end, start + reach + 1))) {
      return start + reach;
    }
    int at = start;
    for (long n = 0; n < characters && at < end; n++) {
      do {
        at++;
      } while (at < end && !startsCharacter(bytes[at]));
    }
    return at;
  }

  /** The offset of the character before {@code at}, and no less than {@code start}. */
  public static int previous(byte[] bytes, int start, int at) {
    int before = at - 1;
    while (before > start && !startsCharacter(bytes[before])) {
      before--;
    }
    return before;
  }

  /** Whether the bytes at an offset, up to {@code end}, begin with a text. */
  public static boolean matchesAt(byte[] bytes, int at, int end, Slots needle, int j) {
    int length = needle.length(j);
    return differ(bytes, at, needle.bytes, needle.starts[j], length, (end - at - length) >>> 31)
        == 0;
  }

  /** The first offset in the range at which a text lies, or -1. */
  public static int indexOf(byte[] bytes, int start, int end, Slots needle, int j) {
    int length = needle.length(j);
    if (length == 0) {
      return start;
    }
    if (length > LongNeedle.LONGEST_SHORT && length <= end - start) {
      return new LongNeedle(Arrays.copyOfRange(needle.bytes, needle.starts[j], needle.ends[j]))
          .indexIn(at -> bytes[at], start, end);
    }
    long firsts = Bits.repeated(needle.bytes[needle.starts[j]]);
    long lasts = Bits.repeated(needle.bytes[needle.ends[j] - 1]);
    // Eight places at a time are tested for the needle's two ends.
    for (int at = start, last = end - length; at <= last; at += Long.BYTES) {
      long places =
          Bits.zeroBytes((word(bytes, at) ^ firsts) | (word(bytes, at + length - 1) ^ lasts));
      for (; places != 0; places &= places - 1) {
        int place = at + Long.numberOfTrailingZeros(places) / Byte.SIZE;
        if (place > last) {
          return -1;
        } else if (matchesAt(bytes, place, end, needle, j)) {
          return place;
        }
      }
    }
    return -1;
  }

  /** The offset after the leading spaces and control characters, which casts ignore. */
  public static int skipBlanks(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The offset before the trailing spaces and control characters. */
  public static int dropBlanks(byte[] bytes, int start, int end) {
    int at = end;
    while (at > start && isBlank(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  private static boolean isBlank(byte b) {
    return (b >= 0 && b <= ' ') || b == Byte.MAX_VALUE;
  }
}
