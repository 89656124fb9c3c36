package dev.sluice.pipeline.run;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.DisplayText;
import dev.sluice.formats.Batch;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** The values of one batch that fit no column, as their texts. */
final class Rescue {
  private final Batch batch;
  private final @Nullable ObjectNode[] rows;

  Rescue(Batch batch) {
    this.batch = batch;
    rows = new ObjectNode[batch.rowCount()];
  }

  /** Saves some rows of a column. */
  void add(FieldVector column, BitSet misfits) {
    if (!misfits.isEmpty()) {
      DisplayText text = DisplayText.of(column, batch.dictionaries());
      misfits.stream().forEach(row -> put(row, column.getName(), TextNode.valueOf(text.get(row))));
    }
  }

  /**
   * Saves every value of a column.
   *
   * @param nested whether they are themselves objects of rescued values
   */
  void addAll(FieldVector column, boolean nested) {
    if (column.getNullCount() == rows.length) {
      return;
    }
    DisplayText text = DisplayText.of(column, batch.dictionaries());
    for (int row = 0; row < rows.length; row++) {
      String value = text.get(row);
      if (value != null) {
        Optional<ObjectNode> earlier = nested ? parse(value) : Optional.empty();
        if (earlier.isEmpty()) {
          put(row, column.getName(), TextNode.valueOf(value));
        } else {
          for (Map.Entry<String, JsonNode> entry : earlier.get().properties()) {
            put(row, entry.getKey(), entry.getValue());
          }
        }
      }
    }
  }

  /** A JSON object of a row's saved values, or null if it has none. */
  @Nullable String json(int row) {
    ObjectNode object = rows[row];
    return object == null ? null : object.toString();
  }

  /** A second value of one name is numbered, so that it hides no other. */
  private void put(int row, String name, JsonNode value) {
    ObjectNode object = rows[row];
    if (object == null) {
      object = TextCasts.JSON.createObjectNode();
      rows[row] = object;
    }
    String key = name;
    for (int number = 1; object.putIfAbsent(key, value) != null; number++) {
      key = name + "_" + number;
    }
  }

  private static Optional<ObjectNode> parse(String text) {
    try {
      return TextCasts.JSON.readTree(text) instanceof ObjectNode object
          ? Optional.of(object)
          : Optional.empty();
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }
}
