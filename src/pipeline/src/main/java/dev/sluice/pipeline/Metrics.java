package dev.sluice.pipeline;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;

/** Writes the outcomes of a run as JSON. */
public final class Metrics {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Metrics() {}

  /** An object whose {@code tables} has an entry for each stage. */
  public static String toJson(List<Outcome> outcomes) throws IOException {
    ObjectNode root = JSON.createObjectNode();
    ArrayNode tables = root.putArray("tables");
    for (Outcome outcome : outcomes) {
      describe(outcome, tables.addObject());
    }
    return root.toPrettyString() + "\n";
  }

  private static void describe(Outcome outcome, ObjectNode entry) throws IOException {
    Stage stage = outcome.stage();
    entry.put("flow", stage.flow()).put("layer", stage.layer().toString());
    entry.put("status", outcome.status().toString());
    if (outcome.message() != null) {
      entry.put("message", outcome.message());
    }
    describe(stage.target(), outcome, entry);
    Outcome.Counts counts = outcome.counts();
    if (counts != null) {
      entry.set("waterfall", JSON.readTree(counts.waterfall().toJson()));
      ArrayNode rules = entry.putArray("expectations");
      for (Expectation rule : stage.rules().expectations()) {
        long failed = counts.failures().get(rules.size());
        rules
            .addObject()
            .put("name", rule.name())
            .put("action", rule.action().toString())
            .put("expression", rule.condition())
            .put("passed_count", counts.waterfall().finalCount() - failed)
            .put("failed_count", failed);
      }
    }
    if (stage.quarantine() != null) {
      describe(stage.quarantine(), outcome, entry.putObject("quarantine"));
    }
  }

  private static void describe(Target table, Outcome outcome, ObjectNode entry) {
    entry.put("table", table.name()).put("path", table.path());
    entry.put("change", "none").put("files_read", 0).put("rows_written", 0);
    for (Outcome.Commit commit : outcome.commits()) {
      if (commit.table().equals(table)) {
        String change =
            commit.version() == 0 ? "created" : commit.replaced() ? "rebuilt" : "appended";
        entry.put("change", change).put("files_read", commit.files());
        entry.put("rows_written", commit.rows()).put("version", commit.version());
      }
    }
  }
}
