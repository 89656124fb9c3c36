package dev.sluice.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.expression.Type.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one expression gave for a block of rows, in memory that is reused from call to call. A slot
 * that is not present may hold anything.
 *
 * <p>Numbers and booleans are in one of two forms, or both: packed in {@link #lanes}, for loops
 * over all slots, or in the arrays, for functions of one row. Other values are in the arrays.
 */
public final class Slots extends SlotStates {

  /** Stands in {@link #longs} for a decimal whose unscaled value needs more than a long. */
  static final long WIDE = Long.MIN_VALUE;

  private static final int MAX_BYTES = 1 << 30;

  private static final byte[] NO_BYTES = new byte[Utf8.SLACK];
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final BigDecimal[] NO_DECIMALS = {};

  public final Type type;
  public final Storage storage;
  public final Lanes lanes = new Lanes(this);

  /** Counts the resets. */
  public long generation;

  public boolean anyWide;

  /** Whether every slot is known to hold the same, so that a kernel may look at just the first. */
  public boolean uniform;

  /** Booleans as 0 or 1, integers, days, microseconds, months and unscaled decimals. */
  public long[] longs = NO_LONGS;

  public double[] doubles = NO_DOUBLES;

  /** The range of each slot in {@link #bytes}, or in a list's {@link #elements()}. */
  public int[] starts = NO_INTS;

  public int[] ends = NO_INTS;
  public byte[] bytes = NO_BYTES;
  public int byteCount;

  /** A struct's fields, slot for slot, or a list's elements. */
  public Slots[] children;

  private final Slots[] ownChildren;
  private int capacity;

  /** Whether all of {@link #bytes} are ASCII, if that is known. */
  @Nullable Boolean ascii;

  private byte[] ownBytes = NO_BYTES;
  private BigDecimal[] wide = NO_DECIMALS;

  public Slots(Type type) {
    this.type = type;
    storage = type.storage();
    ownChildren = new Slots[type.children().size()];
    Arrays.setAll(ownChildren, i -> new Slots(type.children().get(i)));
    children = ownChildren;
  }

  /** Starts again with this many slots, all present and yet to be set. */
  public Slots reset(int slots) {
    clearStates();
    lanes.clear();
    generation++;
    anyWide = false;
    bytes = ownBytes;
    byteCount = 0;
    ascii = null;
    children = ownChildren;
    for (Slots child : children) {
      child.reset(storage == Storage.STRUCT ? slots : 0);
    }
    grow(slots);
    count = slots;
    return this;
  }

  /**
   * Starts again with a slot for each row. Those that are not wanted are NULL, so kernels skip
   * them.
   */
  public Slots reset(Rows rows) {
    reset(rows.count);
    for (int w = 0; !rows.allWanted && w < words(); w++) {
      setNulls(w, presentWord(w) & ~rows.wanted(w));
    }
    return this;
  }

  /** Makes sure that the arrays hold the values. */
  public Slots unpacked() {
    lanes.unpack();
    for (Slots child : children) {
      child.unpacked();
    }
    return this;
  }

  /** Adds a slot, and returns its index. */
  int add() {
    // What was derived from the earlier slots does not cover this one.
    lanes.clear();
    ascii = null;
    if (count == capacity) {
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
    if (slots <= capacity) {
      return;
    }
    capacity = slots;
    growStates(slots);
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

  public boolean isTrue(int i) {
    return longs[i] != 0;
  }

  public void setBoolean(int i, boolean value) {
    longs[i] = value ? 1 : 0;
  }

  public int intAt(int i) {
    return (int) longs[i];
  }

  /** Sets a FLOAT or DOUBLE, rounded to the type. */
  public void setFloating(int i, double value) {
    doubles[i] = type.is(Type.Kind.FLOAT) ? (float) value : value;
  }

  /** The value of a decimal or a whole number. */
  public BigDecimal decimal(int i) {
    if (storage == Storage.LONG) {
      return BigDecimal.valueOf(longs[i]);
    }
    return longs[i] == WIDE ? wide[i] : BigDecimal.valueOf(longs[i], type.scale());
  }

  /** Sets a decimal, rounded half up to the type's scale; fails if it has too many digits. */
  public void setDecimal(int i, BigDecimal value) {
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
      wide = Arrays.copyOf(wide, capacity);
    }
    wide[i] = value;
    longs[i] = WIDE;
    anyWide = true;
  }

  /** The number of bytes in a text, or of elements in a list. */
  public int length(int i) {
    return ends[i] - starts[i];
  }

  public String string(int i) {
    return new String(bytes, starts[i], length(i), UTF_8);
  }

  public void setString(int i, String value) {
    setBytes(i, value.getBytes(UTF_8));
  }

  public void setBytes(int i, byte[] value) {
    begin(i);
    append(i, value, 0, value.length);
  }

  public void setRange(int i, int start, int end) {
    starts[i] = start;
    ends[i] = end;
  }

  /** Makes a text or list empty, ready to be appended to. */
  public void begin(int i) {
    int end = storage == Storage.BYTES ? byteCount : elements().count;
    setRange(i, end, end);
  }

  /** Appends to the text that was last begun. */
  public void append(int i, byte[] source, int start, int end) {
    int at = reserve(end - start);
    Utf8.copy(source, start, bytes, at, end - start);
    ends[i] = byteCount;
  }

  public void appendText(int i, Slots source, int j) {
    append(i, source.bytes, source.starts[j], source.ends[j]);
  }

  /** Claims room in {@link #bytes}, which may be replaced, and returns where the room starts. */
  public int reserve(long length) {
    long needed = byteCount + length;
    if (needed + Utf8.SLACK > bytes.length) {
      growBytes(needed);
    }
    int start = byteCount;
    byteCount = (int) needed;
    return start;
  }

  private void growBytes(long needed) {
    if (needed > MAX_BYTES) {
      throw new RowFailure("more than 1 GB of text in a thousand rows");
    }
    int size = (int) Math.min(MAX_BYTES, Math.max(needed, 2L * bytes.length));
    ownBytes = Arrays.copyOf(bytes, size + Utf8.SLACK);
    bytes = ownBytes;
  }

  public Slots elements() {
    return children[0];
  }

  /** Adds a slot to the list that was last begun, and returns its index in {@link #elements()}. */
  public int addElement(int i) {
    int slot = elements().add();
    ends[i] = slot + 1;
    return slot;
  }

  /** As {@link #addElement}, for so many that are no structs. It returns the index of the first. */
  public int addElements(int i, int added) {
    Slots items = elements();
    int first = items.count;
    if (first + added > items.capacity) {
      items.grow(2 * (first + added));
    }
    items.count += added;
    ends[i] = items.count;
    return first;
  }

  public void appendElement(int i, Slots source, int j) {
    elements().copy(addElement(i), source, j);
  }

  /** Lets ranges point into another's bytes or elements, so that a slice copies nothing. */
  public void borrow(Slots source) {
    bytes = source.bytes;
    byteCount = source.byteCount;
    ascii = source.ascii;
    children = source.children;
  }

  /** Sets a present slot to a copy of any slot of an unpacked block. */
  public void copy(int i, Slots source, int j) {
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
          children[field].setPresent(i);
          children[field].copy(i, source.children[field], j);
        }
      }
    }
  }

  /** Sets some slots, whose bits are given, to what they are in another block. */
  public void take(Slots source, long[] chosen) {
    boolean packed = storage.isPacked();
    if (packed) {
      lanes.take(source.lanes, chosen);
    }
    for (int w = 0; w < words(); w++) {
      takeStates(source, w, chosen[w]);
      long rest = packed && !source.anyWide ? 0 : chosen[w] & source.presentWord(w);
      for (; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        if (!packed) {
          copy(i, source.unpacked(), i);
        } else if (source.unpacked().longs[i] == WIDE) {
          setWide(i, source.wide[i]);
        }
      }
    }
  }

  /**
   * Sets each slot that is present to the one that is given for it, in an unpacked source. Some
   * kernels pass over all the bytes and elements that it borrows.
   */
  public Slots pick(Slots source, int[] slots, boolean mayBorrow) {
    boolean borrows = mayBorrow && (storage == Storage.BYTES || storage == Storage.LIST);
    boolean whole = borrows || storage == Storage.STRUCT || (storage.isPacked() && !source.anyWide);
    if (storage == Storage.STRUCT) {
      for (int field = 0; field < children.length; field++) {
        children[field].inherit(this, true);
        children[field].pick(source.children[field], slots, mayBorrow).lanes.edit();
      }
    } else if (borrows) {
      borrow(source);
      for (int i = 0; i < count; i++) {
        setRange(i, source.starts[slots[i]], source.ends[slots[i]]);
      }
    } else if (whole) {
      lanes.pick(source, slots);
    }
    for (int i = 0; !(whole && source.allPresent) && i < count; i++) {
      if (has(i) && !(whole && source.has(slots[i]))) {
        copy(i, source, slots[i]);
      }
    }
    if (!whole && storage.isPacked()) {
      // Only lanes that are packed outlast a later take.
      var _ = lanes.numbers();
    }
    return this;
  }

  /** Fails each list or struct that has a part that failed. */
  public void raiseFailures() {
    boolean list = storage == Storage.LIST;
    for (Slots part : children) {
      for (int i = 0; part.anyFailed && i < count; i++) {
        for (int k = list ? starts[i] : i; has(i) && k < (list ? ends[i] : i + 1); k++) {
          if (part.failed(k)) {
            fail(i, part.reason(k));
          }
        }
      }
    }
  }
}
