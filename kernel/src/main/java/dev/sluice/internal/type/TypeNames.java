package dev.sluice.internal.type;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Spells Arrow's types for people, in the words of {@code --type} where it has them. */
public record TypeNames(DictionaryProvider dictionaries) {

  public String of(Field field) {
    Dictionary dictionary =
        field.getDictionary() == null ? null : dictionaries.lookup(field.getDictionary().getId());
    if (dictionary != null) {
      return "dictionary<" + of(dictionary.getVector().getField()) + ">";
    }
    return switch (field.getType()) {
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> "text";
      case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.BinaryView _ -> "binary";
      case ArrowType.FixedSizeBinary type -> "binary(" + type.getByteWidth() + ")";
      case ArrowType.Bool _ -> "boolean";
      case ArrowType.Int type -> (type.getIsSigned() ? "int" : "uint") + type.getBitWidth();
      case ArrowType.FloatingPoint type ->
          switch (type.getPrecision()) {
            case HALF -> "float16";
            case SINGLE -> "float32";
            case DOUBLE -> "double";
          };
      case ArrowType.Decimal type -> "decimal(" + type.getPrecision() + "," + type.getScale() + ")";
      case ArrowType.Timestamp type when type.getTimezone() != null ->
          "timestamp(" + type.getTimezone() + ")";
      case ArrowType.Duration type -> "duration(" + name(type.getUnit()) + ")";
      case ArrowType.List _,
          ArrowType.LargeList _,
          ArrowType.ListView _,
          ArrowType.LargeListView _,
          ArrowType.FixedSizeList _ ->
          "list" + children(field, false);
      case ArrowType.Map _ -> "map" + children(field.getChildren().getFirst(), false);
      case ArrowType.Struct _ -> "struct" + children(field, true);
      case ArrowType.Union _ -> "union" + children(field, false);
      case ArrowType.RunEndEncoded _ -> "runs<" + of(field.getChildren().getLast()) + ">";
      case ArrowType.ExtensionType type -> type.extensionName();
      default -> name(field.getType().getTypeID());
    };
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private String children(Field parent, boolean named) {
    return parent.getChildren().stream()
        .map(child -> (named ? child.getName() + ": " : "") + of(child))
        .collect(joining(", ", "<", ">"));
  }
}
