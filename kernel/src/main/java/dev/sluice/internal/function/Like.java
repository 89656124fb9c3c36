package dev.sluice.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A LIKE pattern, as the pieces between its percent signs. It never backtracks over a piece. */
public final class Like {
  /** Stands for an underscore. No UTF-8 text has this byte. */
  private static final byte ANY = (byte) 0xFF;

  private final byte[][] pieces;
  private final int lastCharacters;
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
    pieces = found.toArray(byte[][]::new);
    lastCharacters =
        Utf8.length(Arrays.copyOf(found.getLast(), piece.size() + Utf8.SLACK), 0, piece.size());
  }

  /** The literal text between the wildcards. The first and last may be empty. */
  public List<String> literals() {
    List<String> literals = new ArrayList<>();
    for (byte[] piece : pieces) {
      for (int start = 0, at = 0; at <= piece.length; at++) {
        if (at == piece.length || piece[at] == ANY) {
          literals.add(new String(Arrays.copyOfRange(piece, start, at), UTF_8));
          start = at + 1;
        }
      }
    }
    return literals;
  }

  public boolean hasUnderscore() {
    return literals().size() > pieces.length;
  }

  public boolean matches(Slots text, int i, Slots out) {
    budget.start(text, i, out);
    byte[] bytes = text.bytes;
    int end = text.ends[i];
    int at = matchAt(pieces[0], bytes, text.starts[i], end);
    if (pieces.length == 1) {
      return at == end;
    }
    for (int p = 1; p < pieces.length - 1 && at >= 0; p++) {
      at = find(pieces[p], bytes, at, end);
    }
    if (at < 0) {
      return false;
    }
    byte[] last = pieces[pieces.length - 1];
    int start = end;
    for (int n = lastCharacters; n > 0 && start > at; n--) {
      start = Utf8.previous(bytes, at, start);
    }
    return matchAt(last, bytes, start, end) == end;
  }

  /** The end of the piece's first occurrence, or -1. */
  private int find(byte[] piece, byte[] bytes, int from, int end) {
    byte first = piece[0];
    for (int at = from; at <= end - piece.length; at++) {
      if (bytes[at] == first || (first == ANY && Utf8.startsCharacter(bytes[at]))) {
        int after = matchAt(piece, bytes, at, end);
        if (after >= 0) {
          return after;
        }
      }
    }
    return -1;
  }

  private int matchAt(byte[] piece, byte[] bytes, int start, int end) {
    int at = start;
    for (byte expected : piece) {
      if (at == end || (expected != ANY && expected != bytes[at])) {
        budget.spend(at - start);
        return -1;
      }
      at = expected == ANY ? Utf8.advance(bytes, at, end, 1) : at + 1;
    }
    return at;
  }
}
