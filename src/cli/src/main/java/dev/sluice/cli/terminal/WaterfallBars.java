package dev.sluice.cli.terminal;

import static dev.sluice.cli.terminal.Printable.alignLeft;
import static dev.sluice.cli.terminal.Printable.alignRight;
import static dev.sluice.cli.terminal.Printable.count;

import dev.sluice.Waterfall;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.cli.terminal.Terminal.Style;
import java.util.List;

/**
 * Draws a waterfall: for each step, a solid bar of the rows left and a shaded one of those lost.
 */
public final class WaterfallBars {
  private static final String INPUT = "input";
  private static final int MIN_LABEL = 12;
  private static final int MIN_BAR = 10;
  private static final int MAX_BAR = 40;
  private static final String GAP = "  ";

  private final Terminal terminal;
  private final long total;
  private final int numberWidth;
  private final int labelWidth;
  private final int barWidth;
  private final int countWidth;

  private WaterfallBars(Terminal terminal, Waterfall waterfall) {
    this.terminal = terminal;
    total = waterfall.initialCount();
    numberWidth = Integer.toString(waterfall.filters().size()).length();
    countWidth = count(total).length();
    int longestLabel = INPUT.length();
    int longestLoss = 0;
    for (StepCount step : waterfall.filters()) {
      longestLabel = Math.max(longestLabel, Printable.width(Printable.escape(step.expression())));
      longestLoss = Math.max(longestLoss, loss(step).length());
    }
    int room = terminal.columns() - numberWidth - countWidth - longestLoss - 4 * GAP.length();
    labelWidth = Math.min(longestLabel, Math.max(MIN_LABEL, room - 2 * MIN_BAR));
    barWidth = Math.clamp(room - labelWidth, MIN_BAR, MAX_BAR);
  }

  /** Draws the bars, and under them how many rows were kept. */
  public static void draw(Terminal terminal, Waterfall waterfall) {
    var bars = new WaterfallBars(terminal, waterfall);
    List<StepCount> steps = waterfall.filters();
    var text = new StringBuilder();
    if (!steps.isEmpty()) {
      text.append(bars.row("", INPUT, bars.total, bars.total)).append('\n');
    }
    for (int i = 0; i < steps.size(); i++) {
      StepCount step = steps.get(i);
      text.append(
              bars.row(
                  Integer.toString(i + 1),
                  step.expression(),
                  step.beforeCount(),
                  step.afterCount()))
          .append(GAP)
          .append(terminal.styled(step.error() == null ? Style.DIM : Style.YELLOW, loss(step)))
          .append('\n');
    }
    terminal.write(text + terminal.styled(Style.BOLD, summary(waterfall)) + "\n");
  }

  /** For example "Kept 2 of 100 rows (2%)". */
  public static String summary(Waterfall waterfall) {
    long kept = waterfall.finalCount();
    long total = waterfall.initialCount();
    String share = total == 0 ? "" : " (" + Printable.percent(kept, total) + ")";
    return "Kept " + count(kept) + " of " + count(total, "row") + share;
  }

  private String row(String number, String label, long before, long after) {
    int kept = cells(after);
    int lost = cells(before) - kept;
    return String.join(
        GAP,
        terminal.styled(Style.DIM, alignRight(number, numberWidth)),
        alignLeft(Printable.clip(label, labelWidth), labelWidth),
        terminal.styled(Style.CYAN, "█".repeat(kept))
            + terminal.styled(Style.DIM, "░".repeat(lost))
            + " ".repeat(barWidth - kept - lost),
        alignRight(count(after), countWidth));
  }

  /** A few rows still show as one cell, so that an empty bar always means none. */
  private int cells(long rows) {
    return rows == 0 ? 0 : Math.max(1, (int) Math.round((double) rows / total * barWidth));
  }

  private static String loss(StepCount step) {
    if (step.error() != null) {
      return "skipped";
    }
    String nulls = step.nullCount() == 0 ? "" : " (" + count(step.nullCount()) + " NULL)";
    return step.removedCount() == 0 ? "none removed" : "-" + count(step.removedCount()) + nulls;
  }
}
