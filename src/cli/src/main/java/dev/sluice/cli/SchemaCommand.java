package dev.sluice.cli;

import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Table.Heading;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.internal.type.TypeNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** {@code sluice schema}. */
final class SchemaCommand implements Command {
  @Override
  public Usage usage() {
    return new Usage(
        "schema",
        "INPUT... [OPTION...]",
        "Show the columns of a file, and the type that steps see for each.",
        List.of(ReadFlags.SECTION),
        """
        The types of a text file follow from all of its rows.

        Example:
          sluice schema examples/customers.csv
        """);
  }

  @Override
  public void run(Arguments arguments, Streams streams) throws IOException {
    try (var allocator = new RootAllocator()) {
      var reading = new ReadFlags(arguments, streams, allocator);
      try (Source source = reading.open(List.of())) {
        var workforce = new Workforce(reading.threads());
        source.infer(workforce);
        if (source.isText()) {
          // The types come only from the rows before a malformed one, which this pass reports.
          workforce.forEachBatch(source, List.of(), _ -> {});
        }
        List<Field> fields = source.schema().getFields();
        var rows = new ArrayList<List<@Nullable String>>();
        for (Field field : fields) {
          String type = new TypeNames(source.dictionaries()).of(field);
          rows.add(Arrays.asList(Integer.toString(rows.size()), field.getName(), type));
        }
        Table.draw(
            streams.outText(),
            List.of(
                new Heading("#", true), new Heading("column", false), new Heading("type", false)),
            rows);
        source
            .notes(IntStream.range(0, fields.size()).boxed().toList())
            .forEach(streams.err()::note);
      }
    }
  }
}
