package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.NestedLevelComputer.Layers;
import dev.hardwood.schema.ColumnSchema;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** An Arrow field, and where a Parquet file has its values. */
sealed interface Node {
  Field field();

  /** The leaf whose levels give this node its NULLs and offsets. */
  Leaf firstLeaf();

  /** The file's columns that hold its values. */
  default Stream<Leaf> leaves() {
    return switch (this) {
      case Leaf leaf -> Stream.of(leaf);
      case Group group -> group.children().stream().flatMap(Node::leaves);
    };
  }

  /**
   * A column of the file.
   *
   * @param layers the optional structs and the lists around it, outermost first
   * @param calendar set if its dates or timestamps need rebasing
   */
  record Leaf(Field field, ColumnSchema column, Layers layers, @Nullable HybridCalendar calendar)
      implements Node {
    @Override
    public Leaf firstLeaf() {
      return this;
    }
  }

  /**
   * A struct, list or map.
   *
   * @param layer its index in its leaves' layers; -1 for a struct that is never NULL
   */
  record Group(Field field, int layer, List<Node> children) implements Node {
    @Override
    public Leaf firstLeaf() {
      return children.getFirst().firstLeaf();
    }
  }
}
