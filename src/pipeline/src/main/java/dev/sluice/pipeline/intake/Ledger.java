package dev.sluice.pipeline.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Reach;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One of a stage's tables at one version, with what it has taken in. Each table catches up alone,
 * as Delta has no commit across tables.
 *
 * <p>Load it before looking at the input, and commit as the very next version. Then the input is
 * never older than what the table records, and of two runs only one can take a file in.
 */
public final class Ledger {
  private static final String APPEND_ONLY = "delta.appendOnly";

  private final Stage stage;
  private final Target target;
  private final boolean fullRefresh;
  private final @Nullable DeltaTable table;
  private final @Nullable Intake intake;

  /**
   * Loads a table's latest version, if it has any.
   *
   * @throws InvalidOptionException if the stage may not write it
   */
  public Ledger(Storage storage, Stage stage, Target target, boolean fullRefresh)
      throws IOException {
    this.stage = stage;
    this.target = target;
    this.fullRefresh = fullRefresh;
    DeltaTable found = DeltaTable.find(storage, target.path()).orElse(null);
    if (found == null && !DeltaWriter.isVacant(storage, target.path())) {
      // Another run may have made the table just now.
      found =
          DeltaTable.find(storage, target.path())
              .orElseThrow(() -> refused("has other files in its folder " + target.path()));
    }
    table = found;
    intake =
        found == null
            ? null
            : Intake.of(found)
                .orElseThrow(
                    () ->
                        refused(
                            "at "
                                + target.path()
                                + " was not made by sluice run, which replaces no other table"));
    if (intake != null && !fullRefresh && !intake.flow().equals(stage.flow())) {
      throw refused("was made by flow " + intake.flow() + "; --full-refresh gives it to this one");
    }
    if (found != null && fullRefresh && !allowsReset()) {
      throw refused("has " + Target.RESET_ALLOWED + " false, so --full-refresh is refused");
    }
  }

  /** Delta would refuse only the commit, when the quarantine table has had its own. */
  private Backlog rebuild(List<SourceFile> files, String rules) {
    if (table != null
        && Boolean.parseBoolean(
            target.properties().getOrDefault(APPEND_ONLY, table.properties().get(APPEND_ONLY)))) {
      throw refused("must be rebuilt, but has " + APPEND_ONLY + " true; set it to false");
    }
    return new Backlog(this, true, files, rules);
  }

  private boolean allowsReset() {
    return !"false".equalsIgnoreCase(target.properties().get(Target.RESET_ALLOWED));
  }

  private InvalidOptionException refused(String reason) {
    return new InvalidOptionException(target.name() + " " + reason);
  }

  /** The table as the plan describes it. */
  public Target target() {
    return target;
  }

  /** The version that was loaded, or null if there is no table yet. */
  public @Nullable DeltaTable table() {
    return table;
  }

  /** The version that the next commit makes. */
  public long nextVersion() {
    return table == null ? 0 : table.version() + 1;
  }

  /**
   * What the table lacks of a source table. New files are added to it if nothing else has changed
   * and the rules take each row alone. Otherwise it is rebuilt.
   */
  public Backlog behind(DeltaTable source, List<SourceFile> files, ZoneId zone, Reach reach) {
    String rules = digest(zone, source.schemaText());
    if (intake != null && !intake.source().isEmpty() && !fullRefresh) {
      throw refused("was made from the folder " + intake.source() + "; use --full-refresh");
    }
    boolean continues =
        intake != null
            && !fullRefresh
            && intake.rules().equals(rules)
            && intake.tableVersion() + 1 == nextVersion()
            && (reach == Reach.ROW
                || (reach == Reach.INPUT && files.size() == intake.files().size()))
            && new HashSet<>(files).containsAll(intake.files().values());
    if (intake == null || !continues) {
      if (intake != null && stage.layer() == Layer.BRONZE && !allowsReset()) {
        throw refused(
            "must be rebuilt to match its source, but has " + Target.RESET_ALLOWED + " false");
      }
      return rebuild(files, rules);
    }
    Set<String> taken = intake.files().keySet();
    return new Backlog(
        this, false, files.stream().filter(file -> !taken.contains(file.path())).toList(), rules);
  }

  /**
   * What the table lacks of a folder: the files that it has not taken in.
   *
   * @throws DataException if a file has changed since it was taken in
   * @throws InvalidOptionException if rows would be lost or doubled
   */
  public Backlog behind(Landing landing, Input.Folder folder, ZoneId zone) throws IOException {
    String rules = digest(zone, "");
    if (intake == null) {
      return rebuild(landing.files(), rules);
    }
    Map<String, SourceFile> gone =
        new HashMap<>(intake.source().isEmpty() ? Map.of() : intake.files());
    landing.files().forEach(file -> gone.remove(file.path()));
    List<String> lost = new ArrayList<>();
    List<String> changed = new ArrayList<>();
    for (SourceFile file : gone.values()) {
      (landing.isEmptied(file) ? changed : lost).add(landing.contents().locate(file));
    }
    if (fullRefresh) {
      if (!lost.isEmpty()) {
        throw refused(
            "took in %s%s, now gone, so --full-refresh would lose rows"
                .formatted(Collections.min(lost), Landing.andMore(lost)));
      }
      return rebuild(landing.files(), rules);
    }
    if (intake.source().isEmpty()) {
      throw refused("was made from a table, not a folder; use --full-refresh");
    }
    boolean sameSource = intake.source().equals(folder.name());
    List<SourceFile> fresh = new ArrayList<>();
    for (SourceFile file : landing.files()) {
      SourceFile taken = intake.files().get(file.path());
      if (taken == null) {
        fresh.add(file);
      } else if (!isSame(landing, file, taken, sameSource)) {
        changed.add(landing.contents().locate(file));
        fresh.add(file);
      }
    }
    if (!changed.isEmpty() && !folder.allowsOverwrites()) {
      throw new DataException(
          "%s%s changed after %s took it in. Put it back, or rebuild with --full-refresh"
              .formatted(changed.getFirst(), Landing.andMore(changed), target.name()));
    }
    if (sameSource) {
      refuseRenamedFiles(landing, fresh, gone.values());
    } else {
      refuseMovedFiles(landing, fresh, gone.values());
    }
    return new Backlog(this, false, fresh, rules);
  }

  /**
   * A copy or a checkout changes the time but not the bytes. In another folder, it proves nothing.
   */
  private static boolean isSame(
      Landing landing, SourceFile file, SourceFile taken, boolean sameSource) throws IOException {
    return file.size() == taken.size()
        && ((sameSource && file.modified() == taken.modified())
            || landing.contents().withChecksum(file).check().equals(taken.check()));
  }

  /** Renaming keeps a file's time, which tells it from a new delivery of the same bytes. */
  private void refuseRenamedFiles(
      Landing landing, List<SourceFile> fresh, Collection<SourceFile> gone) throws IOException {
    Map<String, List<SourceFile>> byStamp =
        gone.stream().collect(Collectors.groupingBy(Ledger::stamp));
    for (SourceFile file : fresh) {
      for (SourceFile earlier : byStamp.getOrDefault(stamp(file), List.of())) {
        if (landing.contents().withChecksum(file).check().equals(earlier.check())) {
          throw new DataException(
              ("%s was taken in as %s, and %s would hold its rows twice. Put it back, move it out of"
                      + " the source, or touch it to add them again")
                  .formatted(landing.contents().locate(file), earlier.path(), target.name()));
        }
      }
    }
  }

  private static String stamp(SourceFile file) {
    return file.size() + " " + file.modified();
  }

  /** Files go by their paths below the source folder, which all change if that moves up or down. */
  private void refuseMovedFiles(
      Landing landing, List<SourceFile> fresh, Collection<SourceFile> gone) throws IOException {
    Set<String> contents = new HashSet<>();
    gone.forEach(file -> contents.add(file.size() + " " + file.check()));
    for (SourceFile file : gone.isEmpty() ? List.<SourceFile>of() : fresh) {
      if (contents.contains(file.size() + " " + landing.contents().withChecksum(file).check())) {
        throw refused(
            "took in %s under an earlier source_path, and would hold its rows twice"
                .formatted(landing.contents().locate(file)));
      }
    }
  }

  /** Whether rows that the table keeps were taken in under other rules than a backlog's. */
  public boolean keepsRowsOfOtherRules(Backlog backlog) {
    return intake != null && !backlog.replaces() && !intake.rules().equals(backlog.rules());
  }

  /** What to commit with a backlog's rows, by domain. The files have their checks. */
  public Map<String, String> records(Backlog backlog, List<SourceFile> taken) {
    String source = stage.input() instanceof Input.Folder folder ? folder.name() : "";
    int parts = intake == null || backlog.replaces() ? 0 : intake.partCount();
    return new Intake(stage.flow(), source, backlog.rules(), nextVersion(), parts, Map.of())
        .adding(taken);
  }

  private String digest(ZoneId zone, String sourceSchema) {
    List<List<String>> parts = new ArrayList<>();
    parts.add(List.of(zone.normalized().getId(), sourceSchema));
    parts.addAll(List.of(target.partitionColumns(), stage.rules().select(), stage.rules().where()));
    stage
        .rules()
        .expectations()
        .forEach(
            rule -> parts.add(List.of(rule.action().toString(), rule.name(), rule.condition())));
    StringBuilder text = new StringBuilder();
    for (List<String> part : parts) {
      part.forEach(item -> text.append(item.length()).append(':').append(item));
      text.append(';');
    }
    return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
  }
}
