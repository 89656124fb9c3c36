package dev.sluice.internal.column;

import dev.sluice.DataException;
import dev.sluice.internal.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Maps a union's type ids to the indices of its members. It asks the vector, because the field that
 * a sparse union reports has other ids than the data it was loaded with.
 */
final class UnionMembers {
  private final FieldVector union;

  /** One more than each index, or 0 if not yet known. Threads that race store the same value. */
  private final int[] known = new int[Byte.MAX_VALUE + 1];

  UnionMembers(FieldVector union) {
    this.union = union;
  }

  /** The index of a type's member, or -1 for the id by which Arrow Java marks a NULL. */
  int get(byte typeId) {
    if (typeId == -1 && union instanceof DenseUnionVector) {
      return -1;
    }
    if (known[typeId] == 0) {
      known[typeId] = find(typeId) + 1;
    }
    return known[typeId] - 1;
  }

  private synchronized int find(byte typeId) {
    List<FieldVector> members = union.getChildrenFromFields();
    Object member =
        union instanceof DenseUnionVector dense
            ? dense.getVectorByType(typeId)
            : sparseMember(typeId, members);
    return member == null && union instanceof UnionVector
        ? -1
        : Objects.checkIndex(members.indexOf(member), members.size());
  }

  private @Nullable Object sparseMember(byte typeId, List<FieldVector> members) {
    if (members.stream().map(FieldVector::getMinorType).distinct().count() < members.size()) {
      throw new DataException(
          "Arrow Java cannot tell apart the members of sparse union "
              + Fields.name(union.getField())
              + ", as two have the same type");
    }
    for (FieldVector member : members) {
      if (!canBeFound(member)) {
        throw new DataException(
            "Arrow Java cannot read member "
                + Fields.name(member.getField())
                + " of sparse union "
                + Fields.name(union.getField())
                + "; make the union dense");
      }
    }
    try {
      // Arrow insists on a type for members such as decimals, but uses it only to add a new one.
      return ((UnionVector) union).getVectorByType(typeId, ArrowType.Null.INSTANCE);
    } catch (ClassCastException | UnsupportedOperationException e) {
      throw new IndexOutOfBoundsException("no member has type id " + typeId);
    }
  }

  /** Arrow seeks some types only by a name of its own, and adds a member if it finds none. */
  private static boolean canBeFound(FieldVector member) {
    MinorType type = member.getMinorType();
    return switch (type) {
      case STRUCT, LIST, LISTVIEW, EXTENSIONTYPE ->
          member.getName().equals(type.name().toLowerCase(Locale.getDefault()));
      case LARGELIST, LARGELISTVIEW, FIXED_SIZE_LIST, RUNENDENCODED, UNION, DENSEUNION -> false;
      default -> true;
    };
  }
}
