package dev.sluice.pipeline.config;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads YAML as maps, lists and strings. Scalars stay as they were typed, so that a flow 007 or a
 * table called no keeps its name.
 */
final class PlainYaml extends SafeConstructor {
  private static final int MAX_ALIASES = 10_000;

  private PlainYaml(LoaderOptions options) {
    super(options);
  }

  /** Throws {@link YAMLException} for any fault in the text. */
  static @Nullable Object load(String text) {
    var loading = new LoaderOptions();
    loading.setAllowDuplicateKeys(false);
    loading.setMaxAliasesForCollections(MAX_ALIASES);
    loading.setCodePointLimit(Integer.MAX_VALUE);
    var dumping = new DumperOptions();
    var onlyNulls =
        new Resolver() {
          @Override
          protected void addImplicitResolvers() {
            addImplicitResolver(Tag.MERGE, MERGE, "<");
            addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            addImplicitResolver(Tag.NULL, EMPTY, null);
          }
        };
    try {
      return new Yaml(new PlainYaml(loading), new Representer(dumping), dumping, loading, onlyNulls)
          .load(text);
    } catch (IllegalArgumentException e) {
      // SnakeYAML lets this through for a number that overflows, and for a tag with a space.
      throw new YAMLException("a \\ escape, a !tag or a %YAML version is out of range", e);
    }
  }

  @Override
  protected Object constructObject(Node node) {
    Set<Tag> plain =
        switch (node) {
          case MappingNode _ -> Set.of(Tag.MAP);
          case SequenceNode _ -> Set.of(Tag.SEQ);
          default -> Set.of(Tag.STR, Tag.NULL);
        };
    if (!plain.contains(node.getTag())) {
      throw fault(node, "YAML tags are not read. Put text that starts with ! or is << in quotes");
    }
    return super.constructObject(node);
  }

  /** A list or map as a key would be hashed whole, and aliases can make it endless. */
  @Override
  protected void processDuplicateKeys(MappingNode node, boolean forceStringKeys) {
    for (NodeTuple entry : node.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode)) {
        throw fault(
            entry.getKeyNode(),
            "a key must be a single value. Put text such as {{ name }} in quotes");
      }
    }
    super.processDuplicateKeys(node, forceStringKeys);
  }

  private static YAMLException fault(Node node, String problem) {
    return new YAMLException("line " + (node.getStartMark().getLine() + 1) + ": " + problem);
  }
}
