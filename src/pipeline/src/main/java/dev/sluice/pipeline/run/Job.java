package dev.sluice.pipeline.run;

import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.TableDefinition;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.Backlog;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A stage that is ready to run against the tables as they were when it was prepared.
 *
 * @param delegated as in {@link Order}
 * @param tables the main one first
 */
record Job(
    Stage stage, Reading reading, boolean delegated, List<Table> tables, List<String> notes) {

  /** One of the stage's tables, what it lacks, and the columns that it is given. */
  record Table(Backlog backlog, TableDefinition definition) {
    /**
     * The table's columns after the run.
     *
     * @throws InvalidOptionException if the rows cannot be added to it
     */
    Schema schema() {
      DeltaTable table = backlog.ledger().table();
      try {
        return table == null || backlog.replaces()
            ? definition.schema()
            : definition.appendedTo(table);
      } catch (InvalidOptionException e) {
        throw new InvalidOptionException(
            backlog.ledger().target().name()
                + ": "
                + e.getMessage()
                + "; rebuild it with --full-refresh");
      }
    }

    boolean needsCommit() {
      DeltaTable table = backlog.ledger().table();
      return table == null
          || !backlog.isEmpty()
          || !schema().equals(table.schema())
          || !table.properties().entrySet().containsAll(definition.properties().entrySet());
    }
  }
}
