package dev.sluice.formats.json;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the values at one place in a block's records start: the records themselves, a key of
 * theirs, or the elements of some arrays. A member's cell has the number of its object's cell.
 */
final class Cells {
  /** No value starts a block but a record, which is never missing. */
  static final int MISSING = 0;

  private static final int[] NONE = {};

  final SerializedString key;
  final Map<String, Cells> members = new LinkedHashMap<>();

  /** The key that came first in the last object here, and so most likely will in the next. */
  @Nullable Cells firstMember;

  /** The key that followed this one in the last object. */
  @Nullable Cells nextMember;

  /** Set where objects have too many keys or lie too deep to be columns, and so stay text. */
  boolean opaque;

  private @Nullable Cells elements;
  private int[] starts = NONE;

  /** For each array, its first element's cell and the one after its last. */
  private int[] ranges = NONE;

  private int count;

  Cells(String key) {
    this.key = new SerializedString(key);
  }

  /** The number of the cell after the last that is set. */
  int count() {
    return count;
  }

  int start(int cell) {
    return cell >= 0 && cell < count ? starts[cell] : MISSING;
  }

  /** Cells are set in ascending order. */
  void set(int cell, int start) {
    if (cell >= starts.length) {
      starts = Arrays.copyOf(starts, Math.max(16, 2 * cell));
    }
    starts[cell] = start;
    count = cell + 1;
  }

  Cells elements() {
    if (elements == null) {
      elements = new Cells("");
    }
    return elements;
  }

  void setElements(int cell, int first) {
    if (2 * cell >= ranges.length) {
      ranges = Arrays.copyOf(ranges, 2 * starts.length);
    }
    ranges[2 * cell] = first;
    ranges[2 * cell + 1] = elements().count;
  }

  int firstElement(int cell) {
    return ranges[2 * cell];
  }

  int endElement(int cell) {
    return ranges[2 * cell + 1];
  }

  /** Forgets the cells from {@code kept} on, which belong to a record that is not valid. */
  void truncate(int kept) {
    count = Math.min(count, kept);
    members.values().forEach(member -> member.truncate(kept));
    members.values().removeIf(Cells::isEmpty);
    if (elements != null) {
      int end = 0;
      for (int i = 0; i < Math.min(2 * count, ranges.length); i++) {
        end = Math.max(end, ranges[i]);
      }
      elements.truncate(end);
    }
  }

  private boolean isEmpty() {
    return Arrays.stream(starts, 0, count).allMatch(start -> start == MISSING);
  }
}
