package dev.sluice.bench.report;

import static dev.sluice.bench.report.Markdown.figure;

import dev.sluice.bench.engine.Engine;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A panel of bars for each case, each on its own scale. It suits light and dark pages alike. */
final class Chart {
  private static final List<Engine> ENGINES =
      List.of(Engine.SLUICE, Engine.POLARS, Engine.DUCKDB, Engine.ARROW);
  private static final Map<String, String> CAPTIONS =
      Map.of(
          "four-steps", "Four steps, numbers and text",
          "keys", "account in 200,000 keys",
          "q6", "TPC-H Q6, five conditions");

  private static final int MARGIN = 24;
  private static final int HEADER = 76;
  private static final int PANEL_WIDTH = 400;
  private static final int PANEL_HEIGHT = 112;
  private static final int GUTTER = 32;
  private static final int LABEL_WIDTH = 72;
  private static final int LONGEST_BAR = 240;
  private static final int BAR_PITCH = 18;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(List<Standing> standings, String processor) {
    var chart = new Chart();
    int width = 2 * MARGIN + 2 * PANEL_WIDTH + GUTTER;
    int height = HEADER + Math.ceilDiv(standings.size(), 2) * PANEL_HEIGHT;
    int threads = standings.getFirst().threads();
    chart.add(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        role="img" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12">
        <title>Time to filter and gather: Sluice, Polars, DuckDB and Arrow C++</title>
        <style>
          .page { fill: #ffffff } .ink { fill: #1f2328 } .soft { fill: #59636e }
          .peer { fill: #afb8c1 } .sluice { fill: #0969da } .bold { font-weight: 600 }
          @media (prefers-color-scheme: dark) {
            .page { fill: #0d1117 } .ink { fill: #f0f6fc } .soft { fill: #9198a1 }
            .peer { fill: #59636e } .sluice { fill: #4493f8 }
          }
        </style>
        <rect class="page" width="%1$d" height="%2$d" rx="8"/>""",
        width, height);
    chart.add(
        "<text class=\"ink bold\" x=\"%d\" y=\"32\" font-size=\"17\">Filter and gather: %s the speed"
            + " of the fastest peer</text>",
        MARGIN, figure(Standing.geometricMean(standings), "×"));
    chart.text(
        "soft",
        MARGIN,
        52,
        "Geometric mean of the cases below. Shorter is faster. %s, %s."
            .formatted(threads == 1 ? "One thread" : threads + " threads", processor));
    for (int i = 0; i < standings.size(); i++) {
      chart.panel(
          standings.get(i), MARGIN + i % 2 * (PANEL_WIDTH + GUTTER), HEADER + i / 2 * PANEL_HEIGHT);
    }
    return chart.svg + "</svg>\n";
  }

  private void panel(Standing standing, int left, int top) {
    String caption = CAPTIONS.getOrDefault(standing.subject().name(), standing.subject().text());
    add(
        "<text class=\"ink bold\" x=\"%d\" y=\"%d\" font-size=\"13\">%s<tspan class=\"soft\""
            + " font-weight=\"400\" dx=\"8\">keeps %s</tspan></text>",
        left, top + 12, escape(caption), figure(100 * standing.kept(), "%"));
    List<Engine> engines = ENGINES.stream().filter(e -> standing.of(e).isPresent()).toList();
    double slowest = engines.stream().mapToDouble(standing::millis).max().orElseThrow();
    int y = top + 22;
    for (Engine engine : engines) {
      boolean ours = engine == Engine.SLUICE;
      int length = (int) Math.max(1, Math.round(LONGEST_BAR * standing.millis(engine) / slowest));
      String time = figure(standing.millis(engine), " ms");
      text(ours ? "ink bold" : "soft", left, y + 11, engine.title());
      add(
          "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" rx=\"2\"/>",
          ours ? "sluice" : "peer", left + LABEL_WIDTH, y, length);
      text(
          ours ? "ink bold" : "soft",
          left + LABEL_WIDTH + length + 6,
          y + 11,
          ours ? time + " · " + figure(standing.ratio(), "×") : time);
      y += BAR_PITCH;
    }
  }

  private void text(String style, int x, int y, String words) {
    add("<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>", style, x, y, escape(words));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private void add(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }

  private static String escape(String words) {
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
