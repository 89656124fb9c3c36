package dev.sluice.cli;

import dev.sluice.cli.terminal.Printable;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.formats.job.JobResult;
import java.util.ArrayList;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The first kept rows as a table on the screen. */
final class Preview {
  static final int ROWS = 20;

  private Preview() {}

  static void draw(JobResult result, Terminal screen) {
    var headings = new ArrayList<Table.Heading>();
    for (Field field : result.schema().getFields()) {
      ArrowType type = field.getType();
      boolean numeric =
          field.getDictionary() == null
              && (type instanceof ArrowType.Int
                  || type instanceof ArrowType.FloatingPoint
                  || type instanceof ArrowType.Decimal);
      headings.add(new Table.Heading(field.getName(), numeric));
    }
    int hiddenColumns =
        headings.size() - Table.drawToFit(screen, headings, result.preview().cells());
    long hiddenRows = result.waterfall().finalCount() - result.preview().cells().size();
    var hidden = new ArrayList<String>();
    if (hiddenRows > 0) {
      hidden.add(Printable.count(hiddenRows, "more row"));
    }
    if (hiddenColumns > 0) {
      hidden.add(Printable.count(hiddenColumns, "more column"));
    }
    if (!hidden.isEmpty()) {
      screen.line("… " + String.join(" and ", hidden) + ". To get all, add -o FILE or a pipe.");
    }
    screen.line("");
  }
}
