package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.SluiceException;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.pipeline.ConfigurationException;
import dev.sluice.pipeline.Fault;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.Ledger;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Checks a whole plan against the tables and files, before anything is written. It carries the
 * columns that each table will have on to the stages that read it.
 */
final class Checker {
  private final RunOptions options;
  private final Preparer preparer;
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Map<Input, Preparer.Look> looks = new HashMap<>();
  private final Map<String, Schema> comingSchemas = new HashMap<>();
  private final Set<String> unchanged = new HashSet<>();

  Checker(RunOptions options, Preparer preparer) {
    this.options = options;
    this.preparer = preparer;
  }

  /** Throws a {@link ConfigurationException} if there is any fault. */
  List<Forecast> check(Plan plan) {
    faults.addAll(plan.faults());
    List<Forecast> forecasts = plan.stages().stream().map(this::check).toList();
    if (!faults.isEmpty()) {
      throw new ConfigurationException(faults);
    }
    return forecasts;
  }

  /** Bad data is no fault of the configuration: it stops only its own stage, when that runs. */
  private Forecast check(Stage stage) {
    try {
      return new Forecast(stage, forecast(stage, preparer.ledgers(stage)), false);
    } catch (ConfigurationException e) {
      faults.addAll(e.faults());
      carryColumnsOn(stage);
      return new Forecast(stage, "", true);
    } catch (InvalidOptionException | DataException | IOException e) {
      if (e instanceof InvalidOptionException) {
        faults.add(stage.fault(Delivery.Failure.of(e).message()));
      }
      faults.addAll(preparer.rules().syntaxFaults(stage));
      return new Forecast(stage, Delivery.Failure.of(e).message(), true);
    }
  }

  /** A faulty condition changes no column, so it need not hide the faults of later stages. */
  private void carryColumnsOn(Stage stage) {
    var rules = new Rules(stage.rules().select(), List.of(), stage.rules().file(), List.of());
    var bare =
        new Stage(
            stage.file(),
            stage.flow(),
            stage.layer(),
            stage.input(),
            rules,
            stage.target(),
            stage.quarantine());
    try {
      var _ = forecast(bare, preparer.ledgers(bare));
    } catch (SluiceException | IOException _) {
      // The columns themselves are at fault, which has been reported.
    }
  }

  private String forecast(Stage stage, List<Ledger> ledgers) throws IOException {
    if (stage.input() instanceof Input.Table input) {
      if (input.planned() && !unchanged.contains(input.path())) {
        return afterAnother(stage, input);
      }
      if (!looks.containsKey(input) && DeltaTable.find(options.storage(), input.path()).isEmpty()) {
        throw new InvalidOptionException(
            "it reads %s, but no selected flow writes that, and no Delta table is at %s"
                .formatted(input.name(), input.path()));
      }
    }
    Preparer.Look look = looks.computeIfAbsent(stage.input(), _ -> preparer.new Look());
    Optional<Job> job = look.job(stage, ledgers);
    if (job.isEmpty()) {
      faults.addAll(preparer.rules().syntaxFaults(stage));
      return "wait, as " + look.waiting(stage) + ". Its rules were checked only for syntax";
    }
    for (Job.Table table : job.get().tables()) {
      String path = table.backlog().ledger().target().path();
      comingSchemas.put(path, table.schema());
      if (!table.needsCommit()) {
        unchanged.add(path);
      }
    }
    return job.get().tables().stream()
        .filter(Job.Table::needsCommit)
        .findFirst()
        .map(table -> describe(table.backlog()))
        .orElse("do nothing, as it is up to date");
  }

  private String afterAnother(Stage stage, Input.Table input) {
    Schema source = comingSchemas.get(input.path());
    if (source == null) {
      faults.addAll(preparer.rules().syntaxFaults(stage));
      return "wait for " + input.name() + ". Its rules were checked only for syntax";
    }
    RuleChecker.Checked rules = preparer.rules().check(stage, source);
    for (int i = 0; i < stage.targets().size(); i++) {
      comingSchemas.put(stage.targets().get(i).path(), rules.definitions().get(i).schema());
    }
    return "catch up with " + input.name();
  }

  private static String describe(Backlog backlog) {
    int count = backlog.files().size();
    String files = count == 1 ? "1 file" : count + " files";
    return backlog.ledger().table() == null
        ? "be created from " + files
        : backlog.replaces() ? "be rebuilt from " + files : "take in " + files;
  }
}
