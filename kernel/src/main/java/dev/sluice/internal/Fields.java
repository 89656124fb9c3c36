package dev.sluice.internal;

import dev.sluice.InvalidStepException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Looks through dictionary, run-end and extension types to the type of the values. */
public final class Fields {
  private Fields() {}

  /**
   * The schema with each top-level field {@linkplain #decoded(Field, DictionaryProvider) decoded}.
   */
  public static Schema decoded(Schema schema, @Nullable DictionaryProvider dictionaries) {
    List<Field> fields = new ArrayList<>(schema.getFields().size());
    for (Field field : schema.getFields()) {
      fields.add(decoded(field, dictionaries));
    }
    return fields.equals(schema.getFields())
        ? schema
        : new Schema(fields, schema.getCustomMetadata());
  }

  /**
   * The field with the type of its values. It stays dictionary-encoded if its dictionary is not
   * given.
   */
  public static Field decoded(Field field, @Nullable DictionaryProvider dictionaries) {
    Field values;
    if (field.getDictionary() != null) {
      Dictionary dictionary = lookUp(field, dictionaries);
      if (dictionary == null) {
        return field;
      }
      values = dictionary.getVector().getField();
    } else if (field.getType() instanceof ArrowType.RunEndEncoded) {
      values = field.getChildren().get(1);
    } else {
      return field;
    }
    // A dictionary's own field may repeat the encoding that refers to it.
    Field plain =
        Objects.equals(values.getDictionary(), field.getDictionary())
                && field.getDictionary() != null
            ? withoutEncoding(values)
            : decoded(values, dictionaries);
    return new Field(
        field.getName(),
        new FieldType(true, plain.getType(), plain.getDictionary(), field.getMetadata()),
        plain.getChildren());
  }

  private static @Nullable Dictionary lookUp(
      Field field, @Nullable DictionaryProvider dictionaries) {
    return dictionaries == null ? null : dictionaries.lookup(field.getDictionary().getId());
  }

  private static Field withoutEncoding(Field field) {
    return new Field(field.getName(), FieldType.nullable(field.getType()), field.getChildren());
  }

  /** The values that an encoded field's indices refer to. */
  public static FieldVector dictionary(Field field, @Nullable DictionaryProvider dictionaries) {
    Dictionary dictionary = lookUp(field, dictionaries);
    if (dictionary == null) {
      throw missingDictionary(field);
    }
    return dictionary.getVector();
  }

  public static InvalidStepException missingDictionary(Field field) {
    return InvalidStepException.badColumn(
        "column "
            + name(field)
            + " is dictionary-encoded; pass the DictionaryProvider that holds dictionary "
            + field.getDictionary().getId(),
        -1);
  }

  /** The type that an extension type is stored as, or any other type itself. */
  public static ArrowType storage(ArrowType type) {
    return type instanceof ArrowType.ExtensionType extension
        ? storage(extension.storageType())
        : type;
  }

  /** The field's name, quoted for a message. */
  public static String name(Field field) {
    return Spelling.quote(Objects.requireNonNullElse(field.getName(), ""));
  }
}
