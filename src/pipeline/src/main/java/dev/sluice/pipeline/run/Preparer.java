package dev.sluice.pipeline.run;

import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.Workforce;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.Landing;
import dev.sluice.pipeline.intake.Ledger;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Looks at the tables and the input of stages, and works out their jobs. It writes nothing. */
final class Preparer implements Closeable {
  private final RunOptions options;
  private final BufferAllocator allocator;
  private final Map<Input.Folder, FileSources> sources = new HashMap<>();

  Preparer(RunOptions options, BufferAllocator allocator) {
    this.options = options;
    this.allocator = allocator;
  }

  /** A stage's tables as they are now. */
  List<Ledger> ledgers(Stage stage) throws IOException {
    List<Ledger> ledgers = new ArrayList<>();
    for (Target target : stage.targets()) {
      ledgers.add(new Ledger(options.storage(), stage, target, options.fullRefresh()));
    }
    return ledgers;
  }

  /** One look at an input, taken when it is first needed, for ledgers that were loaded before. */
  final class Look {
    private final Map<List<Field>, FolderFeed> feeds = new HashMap<>();
    private @Nullable Landing landing;
    private @Nullable TableFeed table;

    /** Empty while nothing tells the input's columns. */
    Optional<Job> job(Stage stage, List<Ledger> ledgers) throws IOException {
      return switch (stage.input()) {
        case Input.Folder folder -> fromFolder(stage, folder, ledgers);
        case Input.Table input -> Optional.of(fromTable(stage, input, ledgers));
      };
    }

    private Job fromTable(Stage stage, Input.Table input, List<Ledger> ledgers) throws IOException {
      if (table == null) {
        table = new TableFeed(DeltaTable.require(options.storage(), input.path()), allocator);
      }
      List<Backlog> backlogs = new ArrayList<>();
      for (Ledger ledger : ledgers) {
        backlogs.add(ledger.behind(table.table(), table.files(), options.zone()));
      }
      return bind(stage, table, backlogs, List.of());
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
      FileSources files =
          sources.computeIfAbsent(
              folder, _ -> new FileSources(folder, new Workforce(options.threads()), allocator));
      List<Field> columns = FolderSchema.of(folder.columns(), backlogs, wanted, listed, files);
      if (columns.isEmpty()) {
        return Optional.empty();
      }
      FolderFeed feed =
          feeds.computeIfAbsent(
              columns,
              _ ->
                  new FolderFeed(
                      listed, files, folder.columns(), columns, options.zone(), allocator));
      List<String> notes = new ArrayList<>(listed.notes());
      if (ledgers.getFirst().keepsRowsOfOtherRules(backlogs.getFirst())) {
        notes.add(
            "the rules of %s have changed. They apply to new files; --full-refresh applies them to all"
                .formatted(stage.target().name()));
      }
      return Optional.of(bind(stage, feed, backlogs, notes));
    }

    /** Why a stage with no job has none. */
    String waiting(Stage stage) {
      List<String> notes = landing == null ? List.of() : landing.notes();
      return "no file has arrived in "
          + stage.input().path()
          + (notes.isEmpty() ? "" : "; " + notes.getFirst());
    }
  }

  private Job bind(Stage stage, Feed feed, List<Backlog> backlogs, List<String> notes) {
    BoundRules rules = BoundRules.of(stage, feed.schema(), options.zone());
    List<Job.Table> tables = new ArrayList<>();
    for (Backlog backlog : backlogs) {
      tables.add(new Job.Table(backlog, rules.definitions().get(tables.size())));
    }
    return new Job(stage, feed, rules, tables, notes);
  }

  @Override
  public void close() throws IOException {
    for (FileSources files : sources.values()) {
      files.close();
    }
  }
}
