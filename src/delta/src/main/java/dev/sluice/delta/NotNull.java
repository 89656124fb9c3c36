package dev.sluice.delta;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;

/** The NOT NULL constraints of a table, which Sluice never sets but other programs may. */
final class NotNull {
  private NotNull() {}

  /** The columns and members of structs that have one. Delta knows none in arrays and maps. */
  static List<List<String>> paths(StructType schema) {
    List<List<String>> paths = new ArrayList<>();
    for (StructField field : schema.fields()) {
      if (!field.isNullable()) {
        paths.add(List.of(field.getName()));
      }
      if (field.getDataType() instanceof StructType members) {
        for (List<String> below : paths(members)) {
          paths.add(Stream.concat(Stream.of(field.getName()), below.stream()).toList());
        }
      }
    }
    return paths;
  }

  /** A new schema, with the constraints that an old one has on fields of the same names. */
  static StructType kept(StructType schema, StructType old) {
    return new StructType(schema.fields().stream().map(field -> kept(field, old)).toList());
  }

  private static StructField kept(StructField field, StructType old) {
    for (StructField twin : old.fields()) {
      if (twin.getName().equalsIgnoreCase(field.getName())) {
        DataType type =
            field.getDataType() instanceof StructType members
                    && twin.getDataType() instanceof StructType oldMembers
                ? kept(members, oldMembers)
                : field.getDataType();
        return new StructField(field.getName(), type, twin.isNullable());
      }
    }
    return field;
  }

  /** Whether a member of a plain vector is NULL in any row, as it is wherever its struct is. */
  static boolean isBroken(FieldVector vector, List<String> path) {
    if (vector.getNullCount() > 0 || path.isEmpty()) {
      return vector.getNullCount() > 0;
    }
    int member = Reshaper.find(path.getFirst(), vector.getField().getChildren());
    return member < 0
        || isBroken(vector.getChildrenFromFields().get(member), path.subList(1, path.size()));
  }
}
