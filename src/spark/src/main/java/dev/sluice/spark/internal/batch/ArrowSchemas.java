package dev.sluice.spark.internal.batch;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.sql.util.ArrowUtils;

/** How the kernel sees Spark's columns. */
public final class ArrowSchemas {
  /**
   * Spark's timestamps have no zone. This is the one that they have when Sluice reads the files.
   */
  private static final String ZONE = "UTC";

  private ArrowSchemas() {}

  /** A column that does not {@linkplain #fits fit} keeps its name and place, as an empty struct. */
  public static Schema of(StructType schema) {
    return new Schema(Stream.of(schema.fields()).map(ArrowSchemas::field).toList());
  }

  private static Field field(StructField column) {
    return fits(column.dataType())
        ? ArrowUtils.toArrowField(
            column.name(), column.dataType(), true, ZONE, false, Metadata.empty())
        : Field.nullable(column.name(), ArrowType.Struct.INSTANCE);
  }

  /** Whether the kernel can read the values of a type. */
  public static boolean fits(DataType type) {
    return everyLeaf(
        type,
        leaf ->
            switch (leaf) {
              case NumericType _, StringType _, BinaryType _, BooleanType _, NullType _ -> true;
              case DateType _, TimestampType _, TimestampNTZType _, TimeType _ -> true;
              case DayTimeIntervalType _, YearMonthIntervalType _ -> true;
              default -> false;
            });
  }

  /**
   * Whether Arrow's type says all that SQL needs to know of a column. It has no collation, no CHAR
   * and no fields of an interval.
   */
  public static boolean keepsMeaning(Attribute column) {
    DataType declared = CharVarcharUtils.getRawType(column.metadata()).getOrElse(column::dataType);
    return fits(column.dataType())
        && !CharVarcharUtils.hasCharVarchar(declared)
        && everyLeaf(
            column.dataType(),
            leaf ->
                ArrowUtils.fromArrowType(ArrowUtils.toArrowType(leaf, ZONE, false)).equals(leaf));
  }

  private static boolean everyLeaf(DataType type, Predicate<DataType> test) {
    return switch (type) {
      case ArrayType array -> everyLeaf(array.elementType(), test);
      case MapType map -> everyLeaf(map.keyType(), test) && everyLeaf(map.valueType(), test);
      case StructType struct ->
          // Arrow Java merges the children of one name.
          Stream.of(struct.fieldNames()).distinct().count() == struct.size()
              && Stream.of(struct.fields()).allMatch(field -> everyLeaf(field.dataType(), test));
      default -> test.test(type);
    };
  }
}
