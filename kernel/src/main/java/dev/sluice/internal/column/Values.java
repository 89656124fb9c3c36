package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * A vector's buffers, by physical layout. Every segment has its true length, so a malformed offset
 * or index throws {@link IndexOutOfBoundsException}. Instances are cheap, and last for one call.
 */
public sealed interface Values {
  /** The vector that owns the buffers. */
  FieldVector vector();

  int length();

  /** The type of what the buffers store. */
  default ArrowType type() {
    return Fields.storage(vector().getField().getType());
  }

  /** The vectors that this one's rows consist of or refer to. */
  default List<Values> children() {
    return switch (this) {
      case Sequences lists -> List.of(lists.items());
      case Structs structs -> structs.fields();
      case Unions unions -> unions.members();
      case Indirect indirect -> List.of(indirect.values());
      default -> List.of();
    };
  }

  /** A layout with a validity bitmap of its own. */
  sealed interface Masked extends Values {
    MemorySegment validity();
  }

  /** A layout whose rows refer to the values of another vector. */
  sealed interface Indirect extends Values {
    Values values();

    /** The index in {@link #values()} of a row's value, or -1 if the reference itself is NULL. */
    int indexOf(int row);
  }

  record Nulls(FieldVector vector, int length) implements Values {}

  record Booleans(FieldVector vector, int length, MemorySegment validity, MemorySegment bits)
      implements Masked {}

  record Fixed(
      FieldVector vector, int length, MemorySegment validity, int width, MemorySegment data)
      implements Masked {
    public long integer(int row) {
      return Segments.integer(data, width, row);
    }
  }

  record Bytes(
      FieldVector vector, int length, MemorySegment validity, Offsets offsets, MemorySegment data)
      implements Masked {}

  record Views(
      FieldVector vector,
      int length,
      MemorySegment validity,
      MemorySegment views,
      List<MemorySegment> buffers)
      implements Masked {
    /**
     * The size of a view: a length, then the value or its first four bytes, a buffer and an offset.
     */
    public static final int WIDTH = 16;

    /** The longest value that a view holds itself. */
    public static final int MAX_INLINE = 12;
  }

  /** A layout in which each row is a range of another vector. */
  sealed interface Sequences extends Masked {
    Values items();

    long start(int row);

    long end(int row);
  }

  /** Lists and maps. */
  record Lists(
      FieldVector vector, int length, MemorySegment validity, Offsets offsets, Values items)
      implements Sequences {
    @Override
    public long start(int row) {
      return offsets.get(row);
    }

    @Override
    public long end(int row) {
      return offsets.get(row + 1L);
    }
  }

  record ListViews(
      FieldVector vector,
      int length,
      MemorySegment validity,
      Offsets offsets,
      Offsets sizes,
      Values items)
      implements Sequences {
    @Override
    public long start(int row) {
      return offsets.get(row);
    }

    @Override
    public long end(int row) {
      return offsets.get(row) + sizes.get(row);
    }
  }

  record FixedLists(FieldVector vector, int length, MemorySegment validity, int size, Values items)
      implements Sequences {
    @Override
    public long start(int row) {
      return (long) row * size;
    }

    @Override
    public long end(int row) {
      return start(row) + size;
    }
  }

  record Structs(FieldVector vector, int length, MemorySegment validity, List<Values> fields)
      implements Masked {}

  /**
   * Both kinds of union.
   *
   * @param offsets where each row's value is in its member; null if sparse
   * @param memberOfType the index of the member for each type id
   */
  record Unions(
      FieldVector vector,
      int length,
      MemorySegment types,
      @Nullable Offsets offsets,
      List<Values> members,
      UnionMembers memberOfType)
      implements Values {
    /** Arrow Java marks a NULL row of a union by a type id of its own that has no member. */
    public boolean hasMember(int row) {
      return memberOfType.get(types.get(JAVA_BYTE, row)) >= 0;
    }

    public int member(int row) {
      return memberOfType.get(types.get(JAVA_BYTE, row));
    }

    /** The index of a row's value in its member. */
    public int indexOf(int row) {
      return (int)
          Objects.checkIndex(
              offsets == null ? row : offsets.get(row), members.get(member(row)).length());
    }
  }

  record Runs(FieldVector vector, int length, Fixed ends, Values values) implements Indirect {
    @Override
    public int indexOf(int row) {
      int low = 0;
      int high = ends.length();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (ends.integer(middle) > row) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return Objects.checkIndex(low, Math.min(ends.length(), values.length()));
    }

    /** The row after the last of a run, which must lie past {@code row}, a row in that run. */
    public int end(int run, int row) {
      long end = ends.integer(Objects.checkIndex(run, values.length()));
      if (end <= row) {
        throw new IndexOutOfBoundsException(
            "run " + run + " ends at " + end + ", before it starts");
      }
      return (int) Math.min(end, length);
    }
  }

  /**
   * Dictionary indices with their dictionary.
   *
   * @param codeMask undoes the sign extension of unsigned indices
   */
  record Encoded(Fixed codes, long codeMask, Values values) implements Indirect {
    @Override
    public FieldVector vector() {
      return codes.vector();
    }

    @Override
    public int length() {
      return codes.length();
    }

    /** How many of the dictionary's values an index of this width can refer to. */
    public int codeCount() {
      long greatest = codeMask > 0 ? codeMask : Bits.lowest(codes.width() * Byte.SIZE - 1);
      return (int) (Math.min(values.length() - 1L, greatest) + 1);
    }

    @Override
    public int indexOf(int row) {
      return Bits.get(codes.validity(), row)
          ? (int) Objects.checkIndex(codes.integer(row) & codeMask, values.length())
          : -1;
    }
  }
}
