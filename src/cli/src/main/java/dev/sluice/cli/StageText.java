package dev.sluice.cli;

import static dev.sluice.cli.terminal.Printable.count;

import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Table.Heading;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.cli.terminal.WaterfallBars;
import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Outcome;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.pipeline.run.Forecast;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows what a stage of a pipeline would do, or did. */
final class StageText {
  private StageText() {}

  static void plan(Terminal out, Forecast forecast) {
    Stage stage = forecast.stage();
    out.line(title(stage) + ": would " + (forecast.fails() ? "fail" : forecast.text()));
    item(out, "from", stage.input().path());
    if (!stage.rules().select().isEmpty()) {
      item(out, "select", String.join(", ", stage.rules().select()));
    }
    stage.rules().where().forEach(condition -> item(out, "where", condition));
    for (Expectation rule : stage.rules().expectations()) {
      item(out, rule.action().toString(), rule.name() + ": " + rule.condition());
    }
    item(out, "to", place(stage.target()));
    if (stage.quarantine() != null) {
      item(out, "quarantine", place(stage.quarantine()));
    }
    out.line("");
  }

  private static void item(Terminal out, String label, String text) {
    out.line("  %-21s %s".formatted(label, text));
  }

  private static String place(Target table) {
    List<String> columns = table.partitionColumns();
    return table.path()
        + (columns.isEmpty() ? "" : ", partitioned by " + String.join(", ", columns));
  }

  static void outcome(Terminal err, Outcome outcome) {
    Stage stage = outcome.stage();
    String summary =
        switch (outcome.status()) {
          case DONE -> change(outcome, stage.target());
          case WAITING, SKIPPED -> outcome.status() + ", as " + outcome.message();
          case FAILED, EXPECTATION_FAILED -> "failed, and is as it was";
        };
    err.line(title(stage) + ": " + summary);
    Counts counts = outcome.counts();
    if (counts == null || outcome.commits().isEmpty()) {
      return;
    }
    if (!stage.rules().where().isEmpty()) {
      WaterfallBars.draw(err, counts.waterfall());
    }
    if (!stage.rules().expectations().isEmpty()) {
      expectations(err, stage.rules().expectations(), counts);
    }
    if (stage.quarantine() != null) {
      err.line(
          "Quarantine " + stage.quarantine().name() + ": " + change(outcome, stage.quarantine()));
    }
    err.line("");
  }

  private static String title(Stage stage) {
    return "%s (flow %s, %s)".formatted(stage.target().name(), stage.flow(), stage.layer());
  }

  private static String change(Outcome outcome, Target table) {
    for (Commit commit : outcome.commits()) {
      if (commit.table().equals(table)) {
        String verb =
            commit.version() == 0 ? "created with" : commit.replaced() ? "rebuilt with" : "added";
        return "%s %s from %s"
            .formatted(verb, count(commit.rows(), "row"), count(commit.files(), "file"));
      }
    }
    return "up to date";
  }

  private static void expectations(Terminal err, List<Expectation> rules, Counts counts) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Expectation rule : rules) {
      long failed = counts.failures().get(rows.size());
      long passed = counts.waterfall().finalCount() - failed;
      rows.add(Arrays.asList(rule.name(), rule.action().toString(), count(passed), count(failed)));
    }
    Table.draw(
        err,
        List.of(
            new Heading("rule", false),
            new Heading("action", false),
            new Heading("passed", true),
            new Heading("failed", true)),
        rows);
  }
}
