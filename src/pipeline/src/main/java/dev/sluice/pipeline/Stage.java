package dev.sluice.pipeline;

import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One layer of one flow: an input, the rules for its rows, and the tables that they go to.
 *
 * @param file the onboarding file that holds the flow
 * @param flow the flow's {@code data_flow_id}
 */
public record Stage(
    String file,
    String flow,
    Layer layer,
    Input input,
    Rules rules,
    Target target,
    @Nullable Target quarantine) {

  /** The column of a quarantine table that lists the rules which sent a row there. */
  public static final String ERRORS = "_errors";

  /** The main table, then the quarantine table if there is one. */
  public List<Target> targets() {
    return quarantine == null ? List.of(target) : List.of(target, quarantine);
  }

  /** The whole select list. From a folder, it starts with the columns that the files give. */
  public List<String> select(Schema source) {
    int own =
        input instanceof Input.Folder folder
            ? source.getFields().size() - (folder.columns().fromMetadata().isEmpty() ? 0 : 1)
            : 0;
    return Stream.concat(
            source.getFields().stream().limit(own).map(field -> quoted(field.getName())),
            rules.select().stream())
        .toList();
  }

  /** A column's name as SQL. */
  public static String quoted(String column) {
    return "`" + column.replace("`", "``") + "`";
  }

  /** A fault in the flow's own entry. */
  public Fault fault(String message) {
    return new Fault(file, flow, message);
  }
}
