package dev.sluice.cli;

import dev.sluice.OnMiss;
import dev.sluice.Op;
import dev.sluice.cli.Arguments.Given;
import dev.sluice.cli.WrittenStep.Kind;
import dev.sluice.cli.WrittenStep.Origin;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options that make steps. Each setting belongs to the step that it follows. */
final class StepFlags {
  static final Flag WHERE =
      Flag.valued(
              "where",
              "CONDITION",
              "Column, operator and value, as in 'age > 18':\n"
                  + "= != < <= > >= contains, [not] in [a, b], is [not] null")
          .or('w')
          .repeatable();
  static final Flag COLUMN =
      Flag.valued("column", "COLUMN", "Test a column, by name or 0-based index").repeatable();
  static final Flag OP =
      Flag.valued("op", "OP", "  eq ne lt le gt (default) ge contains is_null not_null")
          .offering(Choices.names(Op.class))
          .repeatable();
  static final Flag VALUE = Flag.valued("value", "VALUE", "  What to compare it with").repeatable();
  static final Flag SQL = Flag.valued("sql", "EXPRESSION", "A Spark SQL condition").repeatable();
  static final Flag KEYS =
      Flag.valued("keys", "FILE", "Keep the rows whose key is in this file").repeatable();
  static final Flag KEY =
      Flag.valued("key", "COLUMN[=OTHER]", "  The key, and its name in FILE; repeat for several")
          .repeatable();
  static final Flag EXCLUDE =
      Flag.toggle("exclude", "  Keep the rows whose key is not in it").repeatable();
  static final Flag ALLOW_DUPLICATE_KEYS =
      Flag.toggle("allow-duplicate-keys", "  Let FILE repeat a key").repeatable();
  static final Flag ON_MISS =
      Flag.valued(
              "on-miss",
              "ACTION",
              "  At a row with no match: drop it (default), stop there,\n  or clear the output")
          .offering(Choices.names(OnMiss.class))
          .repeatable();
  static final Flag SPEC =
      Flag.valued("spec", "FILE", "Take steps from a YAML or JSON file").repeatable();
  static final Flag LENIENT = Flag.toggle("lenient", "Skip an invalid step instead of failing");
  static final Flag TIME_ZONE = Flag.valued("time-zone", "ZONE", "Of SQL (default UTC)");

  static final Usage.Section SECTION =
      new Usage.Section(
          "Steps, run in the order typed",
          List.of(
              WHERE,
              COLUMN,
              OP,
              VALUE,
              SQL,
              KEYS,
              KEY,
              EXCLUDE,
              ALLOW_DUPLICATE_KEYS,
              ON_MISS,
              SPEC,
              LENIENT,
              TIME_ZONE));

  private StepFlags() {}

  /** The steps in the order typed, with those of a spec file in its place. */
  static List<WrittenStep> steps(Arguments arguments) throws IOException {
    var steps = new ArrayList<WrittenStep>();
    WrittenStep open = null;
    for (Given given : arguments.options()) {
      if (given.flag().equals(SPEC)) {
        steps.addAll(SpecFile.read(given.value()));
        open = null;
      }
      for (Kind kind : Kind.values()) {
        if (given.flag().equals(kind.opener)) {
          open = new WrittenStep(kind, given.value(), new HashMap<>(), Origin.COMMAND_LINE);
          steps.add(open);
        } else if (kind.settings.contains(given.flag())) {
          addSetting(open, kind, given);
        }
      }
    }
    return steps;
  }

  private static void addSetting(@Nullable WrittenStep step, Kind owner, Given given) {
    Flag flag = given.flag();
    if (step == null || step.kind() != owner) {
      throw new UsageException(flag + " must follow the " + owner.opener + " that it belongs to");
    }
    if (!step.all(flag).isEmpty() && !flag.equals(KEY)) {
      throw new UsageException(
          flag + " is given twice for one step. Start another with " + owner.opener);
    }
    step.settings().computeIfAbsent(flag, _ -> new ArrayList<>()).add(given.value());
  }

  static ZoneId zone(Arguments arguments) {
    Optional<String> zone = arguments.value(TIME_ZONE);
    try {
      return zone.isPresent() ? ZoneId.of(zone.get(), ZoneId.SHORT_IDS) : ZoneOffset.UTC;
    } catch (DateTimeException e) {
      throw UsageException.unknown(
          "time zone",
          zone.orElseThrow(),
          ZoneId.getAvailableZoneIds().stream().sorted().toList(),
          "Use a name such as Europe/Paris, or an offset such as +02:00");
    }
  }
}
