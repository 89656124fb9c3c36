package dev.sluice.pipeline.run;

import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.Landing;
import dev.sluice.pipeline.intake.Ledger;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.intake.SourceTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Looks at the tables and the input of stages, and works out their jobs. It writes nothing. */
final class Preparer {
  private final RunOptions options;
  private final Engine engine;
  private final RuleChecker rules;

  /** Finding a file's columns can take a pass over it, and both the check and the run ask. */
  private final Map<Chore.Survey, FileFacts<List<Field>>> surveys = new HashMap<>();

  Preparer(RunOptions options, Engine engine) {
    this.options = options;
    this.engine = engine;
    rules = new RuleChecker(engine, options.zone());
  }

  RuleChecker rules() {
    return rules;
  }

  /** A stage's tables as they are now. */
  List<Ledger> ledgers(Stage stage) throws IOException {
    return Ledger.of(options.storage(), stage, options.fullRefresh());
  }

  /** One look at an input, taken when it is first needed, for ledgers that were loaded before. */
  final class Look {
    private @Nullable Landing landing;
    private @Nullable SourceTable source;

    /** Empty while nothing tells the input's columns. */
    Optional<Job> job(Stage stage, List<Ledger> ledgers) throws IOException {
      return switch (stage.input()) {
        case Input.Folder folder -> fromFolder(stage, folder, ledgers);
        case Input.Table input -> Optional.of(fromTable(stage, input, ledgers));
      };
    }

    private Job fromTable(Stage stage, Input.Table input, List<Ledger> ledgers) throws IOException {
      if (source == null) {
        source = new SourceTable(options.storage(), input.path());
      }
      RuleChecker.Checked checked = rules.check(stage, source.table().schema());
      List<Backlog> backlogs = new ArrayList<>();
      for (Ledger ledger : ledgers) {
        backlogs.add(ledger.behind(source, options.zone(), checked.reach()));
      }
      var reading = new Reading.OfTable(source.table().layout(), source.readable());
      return assemble(stage, reading, checked, backlogs, List.of());
    }

    private Optional<Job> fromFolder(Stage stage, Input.Folder folder, List<Ledger> ledgers)
        throws IOException {
      if (landing == null) {
        landing = new Landing(options.storage(), folder);
      }
      Landing listed = landing;
      List<Backlog> backlogs = new ArrayList<>();
      Set<SourceFile> wanted = new LinkedHashSet<>();
      for (Ledger ledger : ledgers) {
        backlogs.add(ledger.behind(listed, folder, options.zone()));
        wanted.addAll(backlogs.getLast().files());
      }
      String root = listed.contents().root();
      FileFacts<List<Field>> survey =
          surveys.computeIfAbsent(
              new Chore.Survey(folder, root), own -> new FileFacts<>(engine, own));
      List<Field> columns =
          FolderSchema.of(folder.columns(), backlogs, wanted, listed.contents(), survey);
      if (columns.isEmpty()) {
        return Optional.empty();
      }
      var reading = new Reading.OfFolder(folder, root, columns);
      List<String> notes = new ArrayList<>(listed.notes());
      ledgers.forEach(ledger -> notes.addAll(ledger.notes()));
      if (backlogs.getFirst().keepsRowsOfOtherRules()) {
        notes.add(
            "the rules of %s have changed. They apply to new files; --full-refresh applies them to all"
                .formatted(stage.target().name()));
      }
      return Optional.of(
          assemble(stage, reading, rules.check(stage, reading.schema()), backlogs, notes));
    }

    /** Why a stage with no job has none. */
    String waiting(Stage stage) {
      List<String> notes = landing == null ? List.of() : landing.notes();
      return "no file has arrived in "
          + stage.input().path()
          + (notes.isEmpty() ? "" : "; " + notes.getFirst());
    }
  }

  private static Job assemble(
      Stage stage,
      Reading reading,
      RuleChecker.Checked rules,
      List<Backlog> backlogs,
      List<String> notes) {
    List<Job.Table> tables = new ArrayList<>();
    for (Backlog backlog : backlogs) {
      tables.add(new Job.Table(backlog, rules.definitions().get(tables.size())));
    }
    return new Job(stage, reading, rules.delegated(), tables, notes);
  }
}
