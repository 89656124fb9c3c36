package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.sql.Type.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * What one expression gave for some rows, in primitive arrays that are reused from call to call.
 *
 * <p>An error is a state of a slot, as NULL is. So a failure counts only if it reaches the top of
 * the expression, whichever rows were computed on the way. The arrays hold anything at all for a
 * slot that is not {@link #PRESENT}.
 */
final class Slots {
  static final byte PRESENT = 0;
  static final byte NULL = 1;
  static final byte FAILED = 2;

  /** Stands in {@link #longs} for a decimal whose unscaled value needs more than a long. */
  static final long WIDE = Long.MIN_VALUE;

  private static final int MAX_BYTES = 1 << 30;
  private static final byte[] ALL_PRESENT = new byte[256];
  private static final byte[] NO_BYTES = {};
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final BigDecimal[] NO_DECIMALS = {};
  private static final String[] NO_REASONS = {};

  final Type type;
  final Storage storage;
  int count;

  /** Counts the resets. */
  long generation;

  byte[] states = NO_BYTES;
  boolean allPresent = true;
  boolean anyFailed;
  boolean anyWide;

  /** Whether every slot is known to hold the same, so that a kernel may look at just the first. */
  boolean uniform;

  /** No value of {@link #longs} is further from zero than two to this power. */
  int mostBits;

  /** Booleans as 0 or 1, integers, days, microseconds, months and unscaled decimals. */
  long[] longs = NO_LONGS;

  double[] doubles = NO_DOUBLES;

  /** The range of each slot in {@link #bytes}, or in a list's {@link #elements()}. */
  int[] starts = NO_INTS;

  int[] ends = NO_INTS;
  byte[] bytes = NO_BYTES;
  int byteCount;

  /** A struct's fields, slot for slot, or a list's elements. */
  Slots[] children;

  private final Slots[] ownChildren;
  private byte[] ownBytes = NO_BYTES;
  private BigDecimal[] wide = NO_DECIMALS;
  private String[] reasons = NO_REASONS;

  Slots(Type type) {
    this.type = type;
    storage = type.storage();
    ownChildren = new Slots[type.children().size()];
    Arrays.setAll(ownChildren, i -> new Slots(type.children().get(i)));
    children = ownChildren;
  }

  /** Starts again with this many slots, all present and yet to be set. */
  Slots reset(int slots) {
    if (!allPresent) {
      Arrays.fill(states, 0, count, PRESENT);
    }
    generation++;
    allPresent = true;
    anyFailed = false;
    anyWide = false;
    mostBits = Long.SIZE - 1;
    bytes = ownBytes;
    byteCount = 0;
    children = ownChildren;
    for (Slots child : children) {
      child.reset(storage == Storage.STRUCT ? slots : 0);
    }
    grow(slots);
    count = slots;
    return this;
  }

  /** Adds a slot, and returns its index. */
  int add() {
    if (count == states.length) {
      grow(Math.max(4, 2 * count));
    }
    if (storage == Storage.STRUCT) {
      for (Slots field : children) {
        field.add();
      }
    }
    return count++;
  }

  private void grow(int slots) {
    if (slots <= states.length) {
      return;
    }
    states = Arrays.copyOf(states, slots);
    switch (storage) {
      case LONG, DECIMAL -> longs = Arrays.copyOf(longs, slots);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, slots);
      case BYTES, LIST -> {
        starts = Arrays.copyOf(starts, slots);
        ends = Arrays.copyOf(ends, slots);
      }
      case STRUCT -> {}
    }
  }

  boolean has(int i) {
    return states[i] == PRESENT;
  }

  boolean failed(int i) {
    return states[i] == FAILED;
  }

  /** The first slot from this one on that is not present, or else {@link #count}. */
  int nextAbsent(int from) {
    for (int start = from; start < count; start += ALL_PRESENT.length) {
      int length = Math.min(count - start, ALL_PRESENT.length);
      int found = Arrays.mismatch(states, start, start + length, ALL_PRESENT, 0, length);
      if (found >= 0) {
        return start + found;
      }
    }
    return count;
  }

  String reason(int i) {
    return reasons[i];
  }

  void setNull(int i) {
    states[i] = NULL;
    allPresent = false;
  }

  void fail(int i, String reason) {
    if (reasons.length <= i) {
      reasons = Arrays.copyOf(reasons, states.length);
    }
    reasons[i] = reason;
    states[i] = FAILED;
    allPresent = false;
    anyFailed = true;
  }

  /** Takes over a slot that is NULL or has failed. */
  void setAbsent(int i, Slots source, int j) {
    if (source.failed(j)) {
      fail(i, source.reasons[j]);
    } else {
      setNull(i);
    }
  }

  /** Takes over an argument's failures, and its NULLs if asked, in the slots still present. */
  void inherit(Slots argument, boolean nulls) {
    if (argument.anyFailed) {
      for (int i = 0; i < count; i++) {
        if (has(i) && (nulls ? !argument.has(i) : argument.failed(i))) {
          setAbsent(i, argument, i);
        }
      }
    } else if (nulls && !argument.allPresent) {
      byte[] mine = states;
      byte[] theirs = argument.states;
      for (int i = 0; i < count; i++) {
        mine[i] = (byte) (mine[i] | (theirs[i] & ~(mine[i] >> 1)));
      }
      allPresent = false;
    }
  }

  boolean isTrue(int i) {
    return longs[i] != 0;
  }

  void setBoolean(int i, boolean value) {
    longs[i] = value ? 1 : 0;
  }

  int intAt(int i) {
    return (int) longs[i];
  }

  /** Sets a FLOAT or DOUBLE, rounded to the type. */
  void setFloating(int i, double value) {
    doubles[i] = type.is(Type.Kind.FLOAT) ? (float) value : value;
  }

  /** The value of a decimal or a whole number. */
  BigDecimal decimal(int i) {
    if (storage == Storage.LONG) {
      return BigDecimal.valueOf(longs[i]);
    }
    return longs[i] == WIDE ? wide[i] : BigDecimal.valueOf(longs[i], type.scale());
  }

  /** Sets a decimal, rounded half up to the type's scale; fails if it has too many digits. */
  void setDecimal(int i, BigDecimal value) {
    // Checked before rounding too, as rounding 1e999999999 would take for ever.
    long wholeDigits = value.signum() == 0 ? -MAX_BYTES : (long) value.precision() - value.scale();
    if (wholeDigits < -Type.MAX_PRECISION - 1) {
      longs[i] = 0;
      return;
    }
    BigDecimal rounded =
        wholeDigits > type.wholeDigits()
            ? null
            : value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded == null || rounded.precision() > type.precision()) {
      throw new RowFailure(value + " is out of range for " + type);
    }
    BigInteger unscaled = rounded.unscaledValue();
    longs[i] = unscaled.bitLength() < Long.SIZE ? unscaled.longValue() : WIDE;
    if (longs[i] == WIDE) {
      setWide(i, rounded);
    }
  }

  /** Sets a decimal that has the type's scale and does not fit a long. */
  void setWide(int i, BigDecimal value) {
    if (wide.length <= i) {
      wide = Arrays.copyOf(wide, states.length);
    }
    wide[i] = value;
    longs[i] = WIDE;
    anyWide = true;
  }

  /** The number of bytes in a text, or of elements in a list. */
  int length(int i) {
    return ends[i] - starts[i];
  }

  String string(int i) {
    return new String(bytes, starts[i], length(i), UTF_8);
  }

  void setString(int i, String value) {
    setBytes(i, value.getBytes(UTF_8));
  }

  void setBytes(int i, byte[] value) {
    begin(i);
    append(i, value, 0, value.length);
  }

  void setRange(int i, int start, int end) {
    starts[i] = start;
    ends[i] = end;
  }

  /** Makes a text or list empty, ready to be appended to. */
  void begin(int i) {
    int end = storage == Storage.BYTES ? byteCount : elements().count;
    setRange(i, end, end);
  }

  /** Appends to the text that was last begun. */
  void append(int i, byte[] source, int start, int end) {
    int at = reserve(end - start);
    System.arraycopy(source, start, bytes, at, end - start);
    ends[i] = byteCount;
  }

  void appendText(int i, Slots source, int j) {
    append(i, source.bytes, source.starts[j], source.ends[j]);
  }

  /** Claims room in {@link #bytes}, which may be replaced, and returns where the room starts. */
  int reserve(long length) {
    long needed = byteCount + length;
    // A spare word at the end lets text be read and written eight bytes at a time.
    if (needed + Long.BYTES > bytes.length) {
      if (needed > MAX_BYTES) {
        throw new RowFailure("more than 1 GB of text in a thousand rows");
      }
      int size = (int) Math.min(MAX_BYTES, Math.max(needed, 2L * bytes.length));
      ownBytes = Arrays.copyOf(bytes, size + Long.BYTES);
      bytes = ownBytes;
    }
    int start = byteCount;
    byteCount = (int) needed;
    return start;
  }

  Slots elements() {
    return children[0];
  }

  /** Adds a slot to the list that was last begun, and returns its index in {@link #elements()}. */
  int addElement(int i) {
    int slot = elements().add();
    ends[i] = slot + 1;
    return slot;
  }

  void appendElement(int i, Slots source, int j) {
    elements().copy(addElement(i), source, j);
  }

  /** Lets ranges point into another's bytes or elements, so that a slice copies nothing. */
  void borrow(Slots source) {
    bytes = source.bytes;
    byteCount = source.byteCount;
    children = source.children;
  }

  /** Sets a slot to a copy of another's, whatever its state. */
  void copy(int i, Slots source, int j) {
    if (!source.has(j)) {
      setAbsent(i, source, j);
      return;
    }
    switch (storage) {
      case LONG -> longs[i] = source.longs[j];
      case DOUBLE -> doubles[i] = source.doubles[j];
      case DECIMAL -> {
        longs[i] = source.longs[j];
        if (longs[i] == WIDE) {
          setWide(i, source.wide[j]);
        }
      }
      case BYTES -> {
        begin(i);
        appendText(i, source, j);
      }
      case LIST -> {
        begin(i);
        for (int k = source.starts[j]; k < source.ends[j]; k++) {
          appendElement(i, source.elements(), k);
        }
      }
      case STRUCT -> {
        for (int field = 0; field < children.length; field++) {
          children[field].copy(i, source.children[field], j);
        }
      }
    }
  }

  /**
   * Starts again as the given slots of another. It borrows bytes and elements only from a small
   * source, as some kernels pass over all of them.
   */
  Slots pick(Slots source, int[] slots, int slotCount) {
    reset(slotCount);
    if ((storage == Storage.BYTES || storage == Storage.LIST) && source.count <= slotCount) {
      borrow(source);
      for (int i = 0; i < slotCount; i++) {
        setRange(i, source.starts[slots[i]], source.ends[slots[i]]);
        if (!source.has(slots[i])) {
          setAbsent(i, source, slots[i]);
        }
      }
    } else if (storage == Storage.LONG && source.allPresent) {
      for (int i = 0; i < slotCount; i++) {
        longs[i] = source.longs[slots[i]];
      }
    } else {
      for (int i = 0; i < slotCount; i++) {
        copy(i, source, slots[i]);
      }
    }
    return this;
  }
}
