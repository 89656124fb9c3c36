package dev.sluice.delta;

import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.util.SchemaIterable;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.GeometryType;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type that Spark gives a column of only NULLs. No file holds it, and Kernel refuses it. */
final class VoidType extends DataType {
  private static final VoidType VOID = new VoidType();
  private static final Pattern IN_SCHEMA =
      Pattern.compile("(\"(?:type|elementType|keyType|valueType)\"\\s*:\\s*)\"void\"");

  /** A type that Kernel parses, and that no table has. */
  private static final GeometryType STAND_IN = GeometryType.ofCRS("sluice:void");

  private VoidType() {}

  /** The same metadata with a schema that Kernel can work with, if it has such a column. */
  static Optional<Metadata> parsedIn(Metadata metadata) {
    Matcher type = IN_SCHEMA.matcher(metadata.getSchemaString());
    if (!type.find()) {
      return Optional.empty();
    }
    String json = type.replaceAll("$1\"" + STAND_IN.simpleString() + "\"");
    var schema = new SchemaIterable(DataTypeJsonSerDe.deserializeStructType(json));
    for (var elements = schema.newMutableIterator(); elements.hasNext(); ) {
      var element = elements.next();
      if (element.getField().getDataType().equals(STAND_IN)) {
        element.updateField(element.getField().withDataType(VOID));
      }
    }
    return Optional.of(metadata.withNewSchema(schema.getSchema()));
  }

  @Override
  public boolean isNested() {
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VoidType;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  /** As the log spells it. */
  @Override
  public String toString() {
    return "void";
  }
}
