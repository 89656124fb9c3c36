package dev.sluice.cli;

import dev.sluice.DataException;
import dev.sluice.KeySet;
import dev.sluice.KeyStep;
import dev.sluice.OnMiss;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.cli.terminal.Printable;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.internal.Spelling;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns written steps into the kernel's.
 *
 * @param references opens key files
 * @param zone of SQL steps
 * @param lenient whether every invalid step is skipped
 */
record StepMaker(Inputs references, ZoneId zone, boolean lenient) {
  /** A clause that names an option for the input's layout. */
  private static final String LAYOUT_ADVICE =
      "(?:; |, or )(?:(?!; |, or ).)*--(?:from|header|quote|skip-lines)\\b[^;]*";

  List<Step> make(List<WrittenStep> written) throws IOException {
    var steps = new ArrayList<Step>();
    for (WrittenStep step : written) {
      try {
        Step made = make(step);
        steps.add(lenient || step.origin().lenient() ? made.lenient() : made);
      } catch (UsageException e) {
        throw e.at(step.origin().place());
      }
    }
    return steps;
  }

  private Step make(WrittenStep step) throws IOException {
    return switch (step.kind()) {
      case WHERE -> Step.where(step.subject());
      case COLUMN -> column(step);
      case SQL -> SparkSql.step(step.subject(), zone);
      case KEYS -> keys(step);
    };
  }

  private static Step column(WrittenStep step) {
    Op op = Choices.of(Op.class, step.nameOf(StepFlags.OP), step.value(StepFlags.OP).orElse("gt"));
    return Step.column(step.subject(), op, step.value(StepFlags.VALUE).orElse(null));
  }

  private Step keys(WrittenStep step) throws IOException {
    if (step.subject().isEmpty()) {
      throw new UsageException(step.nameOf(StepFlags.KEYS) + " needs a path, but is empty");
    }
    List<String> columns = step.keyColumns();
    if (columns.isEmpty()) {
      throw new UsageException(
          "the keys in %s need a column to match. Name it with %s"
              .formatted(step.subject(), step.nameOf(StepFlags.KEY)));
    }
    boolean exclude = step.isSet(StepFlags.EXCLUDE);
    String onMissName = step.nameOf(StepFlags.ON_MISS);
    OnMiss onMiss =
        Choices.of(OnMiss.class, onMissName, step.value(StepFlags.ON_MISS).orElse("drop"));
    if (exclude && onMiss != OnMiss.DROP) {
      throw new UsageException(
          "%s cannot go with %s %s, as it keeps the rows that miss"
              .formatted(step.nameOf(StepFlags.EXCLUDE), onMissName, Printable.name(onMiss)));
    }
    KeyStep made = Step.keys(columns, reference(step));
    return (exclude ? made.exclude() : made.onMiss(onMiss))
        .named(Spelling.tuple(columns) + (exclude ? " not in " : " in ") + step.subject());
  }

  private KeySet reference(WrittenStep step) throws IOException {
    try {
      return references.keys(
          step.keyFile(), step.referenceColumns(), step.isSet(StepFlags.ALLOW_DUPLICATE_KEYS));
    } catch (DataException e) {
      throw new DataException(reworded(e, step), -1, e);
    } catch (InvalidOptionException e) {
      throw new UsageException(reworded(e, step), e);
    } catch (FileSystemException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(reworded(e, step), e);
    }
  }

  /**
   * The library words its advice without knowing which options reach a key file, or their names.
   */
  private static String reworded(Exception failure, WrittenStep step) {
    return String.valueOf(failure.getMessage())
        .replaceAll(LAYOUT_ADVICE, "")
        .replace("allow duplicate keys", "set " + step.nameOf(StepFlags.ALLOW_DUPLICATE_KEYS));
  }
}
