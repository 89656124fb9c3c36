package dev.sluice.pipeline.run;

import dev.sluice.SluiceException;
import dev.sluice.delta.CommitConflictException;
import dev.sluice.formats.job.Progress;
import dev.sluice.pipeline.ConfigurationException;
import dev.sluice.pipeline.Outcome;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Runs a plan in this process, once.
 *
 * {@snippet :
 * Plan plan = Onboarding.plan(List.of("onboarding.json"), new Settings("dev", "warehouse"), storage);
 * try (Runner runner = new Runner(plan, new RunOptions(storage, ZoneOffset.UTC, 4, false), allocator)) {
 *   List<Outcome> outcomes = runner.run((done, total) -> {}, System.out::println);
 * }
 * }
 */
public final class Runner implements Closeable {
  /** Each lost race means that another run has committed, so this many means a busy table. */
  private static final int MAX_ATTEMPTS = 20;

  private final Plan plan;
  private final RunOptions options;
  private final BufferAllocator allocator;
  private final Preparer preparer;
  private final Map<Stage, Outcome> outcomes = new HashMap<>();

  /** Touches nothing yet. */
  public Runner(Plan plan, RunOptions options, BufferAllocator allocator) {
    this.plan = plan;
    this.options = options;
    this.allocator = allocator;
    preparer = new Preparer(options, allocator);
  }

  /**
   * Checks every name and expression against the tables and files, and writes nothing.
   *
   * @throws ConfigurationException with all faults, those of the plan included
   */
  public List<Forecast> check() {
    return new Checker(options, preparer).check(plan);
  }

  /**
   * Checks, and then brings each table up to date. A stage that fails stops only those that read
   * its tables.
   *
   * @param progress starts again with each input
   * @param listener hears of each stage when it has ended
   * @return the outcomes, in the order that the listener heard them
   * @throws ConfigurationException as {@link #check} does
   */
  public List<Outcome> run(Progress progress, Consumer<Outcome> listener) throws IOException {
    var _ = check();
    List<Outcome> ended = new ArrayList<>();
    var byInput =
        plan.stages().stream()
            .collect(Collectors.groupingBy(Stage::input, LinkedHashMap::new, Collectors.toList()));
    for (List<Stage> stages : byInput.values()) {
      Optional<Outcome> blocker = blocker(stages.getFirst(), ended);
      List<Stage> left = stages;
      for (int attempt = 0;
          blocker.isEmpty() && !left.isEmpty() && attempt < MAX_ATTEMPTS;
          attempt++) {
        left = attempt(left, progress);
      }
      for (Stage stage : stages) {
        ended.add(
            blocker.isPresent()
                ? blocked(stage, blocker.get())
                : Objects.requireNonNull(outcomes.get(stage)));
        listener.accept(ended.getLast());
      }
    }
    return ended;
  }

  /** The outcome of the stage that writes another's input, unless that is done. */
  private static Optional<Outcome> blocker(Stage stage, List<Outcome> ended) {
    String path = stage.input().path();
    return ended.stream()
        .filter(outcome -> outcome.status() != Status.DONE)
        .filter(outcome -> outcome.stage().targets().stream().anyMatch(t -> t.path().equals(path)))
        .findFirst();
  }

  private static Outcome blocked(Stage stage, Outcome blocker) {
    String input = stage.input().name();
    return blocker.status() == Status.WAITING
        ? Outcome.stopped(stage, Status.WAITING, input + " does not exist yet")
        : Outcome.stopped(stage, Status.SKIPPED, input + " could not be brought up to date");
  }

  /** Runs stages that share an input, and gives those that lost a race to another run. */
  private List<Stage> attempt(List<Stage> stages, Progress progress) throws IOException {
    List<Branch> branches = prepare(stages);
    List<Stage> losers = new ArrayList<>();
    try (Closeable _ = () -> close(branches)) {
      branches.stream()
          .collect(
              Collectors.groupingBy(b -> b.job().feed(), LinkedHashMap::new, Collectors.toList()))
          .forEach((feed, own) -> new FanOut(feed, own).run(options.threads(), progress));
      for (Branch branch : branches) {
        try {
          if (!branch.hasFailed()) {
            branch.finish();
            branch.commit();
          }
        } catch (IOException | SluiceException e) {
          branch.fail(Status.FAILED, Branch.describe(e));
          if (e instanceof CommitConflictException) {
            losers.add(branch.job().stage());
          }
        }
        record(branch.outcome());
      }
    }
    return losers;
  }

  /** All tables are loaded before the input is looked at, as a {@link Ledger} requires. */
  private List<Branch> prepare(List<Stage> stages) {
    Map<Stage, List<Ledger>> ledgers = new LinkedHashMap<>();
    for (Stage stage : stages) {
      try {
        ledgers.put(stage, preparer.ledgers(stage));
      } catch (IOException | SluiceException e) {
        record(Outcome.stopped(stage, Status.FAILED, Branch.describe(e)));
      }
    }
    Preparer.Look look = preparer.new Look();
    List<Branch> branches = new ArrayList<>();
    ledgers.forEach(
        (stage, own) -> {
          try {
            Optional<Job> job = look.job(stage, own);
            if (job.isPresent()) {
              branches.add(new Branch(job.get(), options, allocator));
            } else {
              record(Outcome.stopped(stage, Status.WAITING, look.waiting(stage)));
            }
          } catch (IOException | SluiceException e) {
            record(Outcome.stopped(stage, Status.FAILED, Branch.describe(e)));
          }
        });
    return branches;
  }

  /** An attempt that lost the race for its main table may have committed its quarantine table. */
  private void record(Outcome outcome) {
    outcomes.merge(
        outcome.stage(),
        outcome,
        (earlier, now) -> {
          List<Commit> commits =
              Stream.concat(now.commits().stream(), earlier.commits().stream()).toList();
          return new Outcome(
              now.stage(), now.status(), now.counts(), commits, now.message(), now.notes());
        });
  }

  private static void close(List<Branch> branches) throws IOException {
    for (Branch branch : branches) {
      branch.close();
    }
  }

  @Override
  public void close() throws IOException {
    preparer.close();
  }
}
