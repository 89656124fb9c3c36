package dev.sluice.cli.report;

import static dev.sluice.cli.terminal.Printable.count;
import static dev.sluice.cli.terminal.Printable.escape;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.sluice.Waterfall;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.cli.terminal.Printable;
import dev.sluice.formats.job.JobResult;
import dev.sluice.formats.job.Rows;
import dev.sluice.formats.job.StepDetail;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page with no scripts and no links to other files. All of its markup is in the template, which
 * escapes every value that is put in.
 */
public final class HtmlReport {
  private static final String TEMPLATE = "dev/sluice/cli/report/report.html.mustache";
  private static final int NAMED_INPUTS = 3;
  private static final int MAX_CELL_WIDTH = 120;
  private static final int MAX_EXPRESSION_WIDTH = 600;

  private HtmlReport() {}

  /** The page for a job that was run with explanations. */
  public static String render(List<String> inputs, JobResult result, List<String> notes) {
    Waterfall waterfall = result.waterfall();
    long total = waterfall.initialCount();
    long kept = waterfall.finalCount();
    long nulls = waterfall.filters().stream().mapToLong(StepCount::nullCount).sum();
    var steps = new ArrayList<Map<String, Object>>();
    for (int i = 0; i < waterfall.filters().size(); i++) {
      steps.add(step(i + 1, waterfall.filters().get(i), result.steps().get(i), total));
    }
    Map<String, Object> page =
        Map.of(
            "inputs",
            escape(describe(inputs)),
            "totalRows",
            count(total, "row"),
            "total",
            figure(total, total),
            "kept",
            figure(kept, total),
            "removed",
            figure(total - kept, total),
            "nulls",
            figure(nulls, total),
            "steps",
            steps,
            "anyRemoved",
            kept < total,
            "anyNotes",
            !notes.isEmpty(),
            "notes",
            notes.stream().map(Printable::escape).toList());
    return new DefaultMustacheFactory()
        .compile(TEMPLATE)
        .execute(new StringWriter(), page)
        .toString();
  }

  private static String describe(List<String> inputs) {
    if (inputs.isEmpty()) {
      return "standard input";
    }
    int others = Math.max(0, inputs.size() - NAMED_INPUTS);
    String named = String.join(", ", inputs.subList(0, inputs.size() - others));
    return others == 0 ? named : named + " and " + count(others, "more file");
  }

  private static Map<String, Object> step(
      int number, StepCount counts, StepDetail detail, long total) {
    var step = new HashMap<String, Object>();
    step.put("number", number);
    step.put("expression", Printable.clip(counts.expression(), MAX_EXPRESSION_WIDTH));
    step.put("skipped", counts.error() != null);
    step.put("left", figure(counts.afterCount(), total));
    step.put("failed", figure(counts.removedCount() - counts.nullCount(), total));
    step.put("nulls", figure(counts.nullCount(), total));
    step.put("removed", figure(counts.removedCount(), counts.beforeCount()));
    step.put("reached", count(counts.beforeCount(), "row"));
    step.put("returning", figure(detail.returnedWithout(), total));
    if (!detail.removed().cells().isEmpty()) {
      step.put("sample", sample(detail.removed(), detail.testedColumns()));
    }
    return step;
  }

  /** A count, as text and as a share of a whole. */
  private static Map<String, Object> figure(long part, long whole) {
    return Map.of(
        "count", count(part),
        "any", part > 0,
        "percent", Printable.percent(part, whole),
        "width", String.format(Locale.ROOT, "%.3f", whole == 0 ? 0 : 100.0 * part / whole));
  }

  /** The tested columns come first, as they tell why, and a wide table would hide them. */
  private static Map<String, Object> sample(Rows removed, List<String> tested) {
    var order = new ArrayList<Integer>();
    int testedCount = 0;
    for (int column = 0; column < removed.columns().size(); column++) {
      order.add(tested.contains(removed.columns().get(column)) ? testedCount++ : column, column);
    }
    var rows = new ArrayList<Map<String, Object>>();
    for (List<@Nullable String> row : removed.cells()) {
      rows.add(row(row, order, testedCount));
    }
    return Map.of(
        "heading",
        row(new ArrayList<@Nullable String>(removed.columns()), order, testedCount),
        "rows",
        rows);
  }

  private static Map<String, Object> row(
      List<@Nullable String> values, List<Integer> order, int testedCount) {
    var cells = new ArrayList<Map<String, Object>>();
    for (int column : order) {
      String value = values.get(column);
      cells.add(
          Map.of(
              "text",
              value == null ? "" : Printable.clip(value, MAX_CELL_WIDTH),
              "absent",
              value == null,
              "tested",
              cells.size() < testedCount));
    }
    return Map.of("cells", cells);
  }
}
