package dev.sluice.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A LIKE pattern, as the pieces between its percent signs. It never backtracks over a piece. One
 * thread uses it.
 */
public final class Like {
  /** Stands for an underscore. No UTF-8 text has this byte. */
  private static final byte ANY = (byte) 0xFF;

  /** The search for a piece up to this long takes few enough steps for each byte of a text. */
  private static final int LONGEST_UNCOUNTED = 64;

  /** A search runs on through the next rows, but not far, as they may have another pattern. */
  private static final int LOOK_AHEAD = 512;

  private final Piece[] pieces;
  private final Piece first;
  private final Piece last;
  private final boolean budgeted;
  private final Budget budget = new Budget();

  public Like(String pattern, char escape) {
    List<byte[]> found = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    int[] characters = pattern.codePoints().toArray();
    for (int k = 0; k < characters.length; k++) {
      int c = characters[k];
      if (c == escape) {
        c = ++k < characters.length ? characters[k] : -1;
        if (c != '%' && c != '_' && c != escape) {
          throw new RowFailure(
              "in a LIKE pattern, " + escape + " may stand only before %, _ or itself");
        }
        piece.writeBytes(Character.toString(c).getBytes(UTF_8));
      } else if (c == '%') {
        if (piece.size() > 0 || found.isEmpty()) {
          found.add(piece.toByteArray());
        }
        piece.reset();
      } else {
        piece.writeBytes(c == '_' ? new byte[] {ANY} : Character.toString(c).getBytes(UTF_8));
      }
    }
    found.add(piece.toByteArray());
    pieces = found.stream().map(Piece::new).toArray(Piece[]::new);
    first = pieces[0];
    last = pieces[pieces.length - 1];
    budgeted = Arrays.stream(pieces).anyMatch(each -> each.wild && each.length > LONGEST_UNCOUNTED);
  }

  /** The literal text between the wildcards. The first and last may be empty. */
  public List<String> literals() {
    List<String> literals = new ArrayList<>();
    for (Piece piece : pieces) {
      for (int start = 0, at = 0; at <= piece.length; at++) {
        if (at == piece.length || piece.text.bytes[at] == ANY) {
          literals.add(new String(piece.text.bytes, start, at - start, UTF_8));
          start = at + 1;
        }
      }
    }
    return literals;
  }

  public boolean hasUnderscore() {
    return literals().size() > pieces.length;
  }

  /**
   * Whether it can run out of steps, as only the search for a long piece with an underscore can.
   */
  public boolean canFail() {
    return budgeted;
  }

  public boolean matches(Slots text, int i, Slots out) {
    if (budgeted) {
      budget.start(text, i, out);
    }
    byte[] bytes = text.bytes;
    int end = text.ends[i];
    int at = first.matchAt(bytes, text.starts[i], end);
    if (pieces.length == 1) {
      return at == end;
    }
    for (int p = 1; p < pieces.length - 1 && at >= 0; p++) {
      at = pieces[p].find(text, at, end, out.generation);
    }
    if (at < 0 || last.length == 0) {
      return at >= 0;
    }
    int start = end - last.length;
    if (start >= at && last.wild && !Utf8.isAscii(bytes, start, end)) {
      start = end;
      for (int n = Utf8.length(last.text, 0); n > 0 && start > at; n--) {
        start = Utf8.previous(bytes, at, start);
      }
    }
    return start >= at && last.matchAt(bytes, start, end) == end;
  }

  private final class Piece {
    final Slots text = new Slots(Type.STRING).reset(1);
    final int length;

    /** Whether it has an underscore. */
    final boolean wild;

    /** Its first eight bytes, and which of them are not underscores. */
    private final long head;

    private final long literal;

    /** Its first occurrence in a stretch of a block's bytes, or -1. That answers for many rows. */
    private long block = -1;

    private int soughtFrom;
    private int soughtTo;
    private int found;

    Piece(byte[] bytes) {
      text.setBytes(0, bytes);
      length = bytes.length;
      head = Utf8.head(text, 0);
      long plain = 0;
      boolean anyWild = false;
      for (int k = 0; k < length; k++) {
        anyWild |= bytes[k] == ANY;
        plain |= bytes[k] == ANY || k >= Long.BYTES ? 0 : 0xFFL << (k * Byte.SIZE);
      }
      literal = plain;
      wild = anyWild;
    }

    /** The end of its first occurrence, or -1. */
    int find(Slots texts, int from, int end, long generation) {
      if (wild) {
        return findWild(texts.bytes, from, end);
      }
      if (generation != block || from < soughtFrom || (found < 0 ? end > soughtTo : found < from)) {
        block = generation;
        soughtFrom = from;
        soughtTo = Math.max(end, Math.min(from + LOOK_AHEAD, texts.byteCount));
        found = Utf8.indexOf(texts.bytes, from, soughtTo, text, 0);
      }
      return found >= 0 && found <= end - length ? found + length : -1;
    }

    private int findWild(byte[] bytes, int from, int end) {
      for (int at = from; at <= end - length; at++) {
        int after =
            text.bytes[0] != ANY || Utf8.startsCharacter(bytes[at]) ? matchAt(bytes, at, end) : -1;
        if (after >= 0) {
          return after;
        }
      }
      return -1;
    }

    /** Where it ends if it lies at an offset, or -1. */
    int matchAt(byte[] bytes, int start, int end) {
      long word = Utf8.word(bytes, start);
      if (length < Long.BYTES
          && (!wild || (word & Bits.lowestBytes(length + 1) & Utf8.HIGH_BITS) == 0)) {
        return (((word ^ head) & literal) | (end - start - length) >>> 31) == 0
            ? start + length
            : -1;
      }
      int at = start;
      for (int k = 0; k < length; k++) {
        byte expected = text.bytes[k];
        if (at == end || (expected != ANY && expected != bytes[at])) {
          budget.spend(budgeted ? at - start : 0);
          return -1;
        }
        at = expected == ANY ? Utf8.advance(bytes, at, end, 1) : at + 1;
      }
      return at;
    }
  }
}
