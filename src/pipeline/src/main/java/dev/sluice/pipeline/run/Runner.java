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
import dev.sluice.pipeline.intake.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan, once. It decides what each table lacks and commits, and has an {@link Engine} read
 * and write the rows.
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
  private final EmbeddedEngine embedded;
  private final Engine engine;
  private final Preparer preparer;
  private final Map<Stage, Outcome> outcomes = new HashMap<>();

  /** Runs in this process. It touches nothing yet. */
  public Runner(Plan plan, RunOptions options, BufferAllocator allocator) {
    this(plan, options, allocator, null);
  }

  /** Runs on an engine, which stays the caller's to close; if that is null, in this process. */
  public Runner(Plan plan, RunOptions options, BufferAllocator allocator, @Nullable Engine engine) {
    this.plan = plan;
    this.options = options;
    this.allocator = allocator;
    embedded = new EmbeddedEngine(options.storage(), options.threads(), allocator);
    this.engine = Objects.requireNonNullElse(engine, embedded);
    preparer = new Preparer(options, this.engine);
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
    List<Update> updates = prepare(stages);
    List<Stage> losers = new ArrayList<>();
    try (Closeable _ = () -> IOUtils.close(updates.toArray(Closeable[]::new))) {
      for (List<Update> pass : passes(updates)) {
        write(pass, progress);
      }
      Map<String, FileFacts<SourceFile>> seals = new HashMap<>();
      for (Update update : updates) {
        try {
          if (!update.hasFailed()) {
            update.commit(seal(update, seals));
          }
        } catch (IOException | SluiceException e) {
          update.fail(e);
          if (e instanceof CommitConflictException) {
            losers.add(update.job().stage());
          }
        }
        record(update.outcome());
      }
    }
    return losers;
  }

  /** Stages share a pass if they read the same columns, and their rules are not delegated. */
  private static Collection<List<Update>> passes(List<Update> updates) {
    return updates.stream()
        .filter(Update::needsRows)
        .collect(
            Collectors.groupingBy(
                update -> update.job().delegated() ? update : update.job().reading(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private void write(List<Update> pass, Progress progress) throws IOException {
    var task =
        new Task(
            pass.getFirst().job().reading(),
            pass.stream()
                .flatMap(update -> update.files().stream())
                .distinct()
                .map(Piece::whole)
                .toList(),
            pass.stream().map(Update::order).toList(),
            options.zone(),
            Instant.now());
    Iterator<Delivery> deliveries = engine.run(task, progress).iterator();
    pass.forEach(update -> update.receive(deliveries.next()));
  }

  /** Tells how to record each file that has been read. Those of a table never change. */
  private UnaryOperator<SourceFile> seal(Update update, Map<String, FileFacts<SourceFile>> byRoot)
      throws IOException {
    if (!(update.job().reading() instanceof Reading.OfFolder folder)) {
      return UnaryOperator.identity();
    }
    FileFacts<SourceFile> seals =
        byRoot.computeIfAbsent(
            folder.root(), root -> new FileFacts<>(engine, new Chore.Seal(root)));
    seals.learn(update.files());
    return seals::of;
  }

  /** All tables are loaded before the input is looked at, as a {@link Ledger} requires. */
  private List<Update> prepare(List<Stage> stages) {
    Map<Stage, List<Ledger>> ledgers = new LinkedHashMap<>();
    for (Stage stage : stages) {
      try {
        ledgers.put(stage, preparer.ledgers(stage));
      } catch (IOException | SluiceException e) {
        record(Outcome.stopped(stage, Status.FAILED, Delivery.Failure.of(e).message()));
      }
    }
    Preparer.Look look = preparer.new Look();
    List<Update> updates = new ArrayList<>();
    ledgers.forEach(
        (stage, own) -> {
          try {
            Optional<Job> job = look.job(stage, own);
            if (job.isPresent()) {
              updates.add(new Update(job.get(), options.storage(), allocator));
            } else {
              record(Outcome.stopped(stage, Status.WAITING, look.waiting(stage)));
            }
          } catch (IOException | SluiceException e) {
            record(Outcome.stopped(stage, Status.FAILED, Delivery.Failure.of(e).message()));
          }
        });
    return updates;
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

  @Override
  public void close() throws IOException {
    embedded.close();
  }
}
