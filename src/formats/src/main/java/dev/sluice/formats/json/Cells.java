package dev.sluice.formats.json;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the values at one place in a block's records start: the records themselves, a key of
 * theirs, or the elements of some arrays.
 *
 * <p>Each value has a cell. A member's cell has the number of its object's for as long as enough
 * objects have the key. From then on only those that have it take a cell, so that thousands of rare
 * keys cost no more than their values.
 */
final class Cells {
  /** No value starts a block but a record, which is never missing. */
  static final int MISSING = 0;

  private static final int[] NONE = {};

  /** How many cells a member may have for each of its values, and how many in any case. */
  private static final int CELLS_PER_VALUE = 8;

  private static final int FREE_CELLS = 16;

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
  private int valueCount;

  /** The first cell that does not have the number of its object's. */
  private int firstPacked = Integer.MAX_VALUE;

  /** For each cell from that one on, its object's. */
  private int[] owners = NONE;

  private int lastOwner = -1;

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

  /** Adds a record or an element, and gives its cell. */
  int add(int start) {
    return set(count, start);
  }

  /** Adds the member of an object that follows all earlier ones, and gives its cell. */
  int addMember(int owner, int start) {
    lastOwner = owner;
    if (count < firstPacked && owner <= (long) CELLS_PER_VALUE * valueCount++ + FREE_CELLS) {
      return set(owner, start);
    }
    firstPacked = Math.min(firstPacked, count);
    owners = withRoomFor(owners, count - firstPacked);
    owners[count - firstPacked] = owner;
    return add(start);
  }

  /** Whether the object that is being read already has this member. */
  boolean isIn(int owner) {
    return lastOwner == owner;
  }

  private int set(int cell, int start) {
    if (cell >= starts.length) {
      starts = withRoomFor(starts, cell);
    }
    starts[cell] = start;
    count = cell + 1;
    return cell;
  }

  private static int[] withRoomFor(int[] array, int index) {
    return index < array.length ? array : Arrays.copyOf(array, Math.max(16, index + index / 2));
  }

  /** How many of this member's cells belong to objects before one. */
  int countBefore(int owner) {
    if (count <= firstPacked || owner <= firstPacked) {
      return Math.min(owner, count);
    }
    int found = Arrays.binarySearch(owners, 0, count - firstPacked, owner);
    return firstPacked + (found < 0 ? -found - 1 : found);
  }

  /** This member's cells in some objects, which ascend but for -1, which stands for none. */
  int[] cellsIn(int[] objects) {
    if (count <= firstPacked) {
      return objects;
    }
    int[] cells = new int[objects.length];
    int cell = -1;
    for (int i = 0; i < objects.length; i++) {
      int owner = objects[i];
      if (owner < firstPacked) {
        cells[i] = owner;
        continue;
      }
      cell = cell < 0 ? countBefore(owner) : cell;
      while (cell < count && owners[cell - firstPacked] < owner) {
        cell++;
      }
      cells[i] = cell < count && owners[cell - firstPacked] == owner ? cell : -1;
    }
    return cells;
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
    members.values().forEach(member -> member.truncate(member.countBefore(count)));
    members.values().removeIf(Cells::isEmpty);
    if (elements != null) {
      elements.truncate(elementsBefore(count));
    }
  }

  /** How many elements the arrays before a cell have. */
  int elementsBefore(int cell) {
    for (int before = Math.min(cell, ranges.length / 2) - 1; before >= 0; before--) {
      if (endElement(before) > 0) {
        return endElement(before);
      }
    }
    return 0;
  }

  private boolean isEmpty() {
    return Arrays.stream(starts, 0, count).allMatch(start -> start == MISSING);
  }
}
