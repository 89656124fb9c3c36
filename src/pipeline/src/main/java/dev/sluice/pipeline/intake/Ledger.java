package dev.sluice.pipeline.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.delta.DataFile;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Reach;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.pipeline.intake.Backlog.Carryover;
import dev.sluice.pipeline.intake.Intake.Part;
import dev.sluice.pipeline.intake.Origin.Since;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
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
  private final @Nullable Intake stored;
  private final @Nullable Origin origin;

  /** The main table, if this is the quarantine table. */
  private final @Nullable Ledger main;

  /**
   * Loads the latest versions of a stage's tables, the main one first.
   *
   * @throws InvalidOptionException if the stage may not write them
   */
  public static List<Ledger> of(Storage storage, Stage stage, boolean fullRefresh)
      throws IOException {
    Ledger main = new Ledger(storage, stage, stage.target(), fullRefresh, null);
    if (stage.quarantine() == null) {
      return List.of(main);
    }
    Ledger quarantine = new Ledger(storage, stage, stage.quarantine(), fullRefresh, main);
    boolean isHalfRefreshed =
        main.stored != null
            && quarantine.origin != null
            && quarantine.origin.intake().rebuiltBefore().equals(main.recordName());
    return isHalfRefreshed && !fullRefresh ? of(storage, stage, true) : List.of(main, quarantine);
  }

  private Ledger(
      Storage storage, Stage stage, Target target, boolean fullRefresh, @Nullable Ledger main)
      throws IOException {
    this.main = main;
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
    stored =
        found == null
            ? null
            : Intake.of(found)
                .orElseThrow(
                    () ->
                        refused(
                            "at "
                                + target.path()
                                + " was not made by sluice run, which replaces no other table"));
    origin = found == null || stored == null ? null : Origin.of(found, stored);
    if (stored != null && !fullRefresh && !stored.flow().equals(stage.flow())) {
      throw refused("was made by flow " + stored.flow() + "; --full-refresh gives it to this one");
    }
    if (found != null && fullRefresh && !allowsReset()) {
      throw refused("has " + Target.RESET_ALLOWED + " false, so --full-refresh is refused");
    }
  }

  private String recordName() {
    return table == null || stored == null ? "" : table.id() + "@" + stored.tableVersion();
  }

  /** Delta would refuse only the commit, when the quarantine table has had its own. */
  private Backlog rebuild(List<SourceFile> files, String rules) {
    if (isAppendOnly()) {
      throw refused("must be rebuilt, but has " + APPEND_ONLY + " true; set it to false");
    }
    return new Backlog(this, true, files, rules, Carryover.NONE);
  }

  private boolean isAppendOnly() {
    return table != null
        && Boolean.parseBoolean(
            target.properties().getOrDefault(APPEND_ONLY, table.properties().get(APPEND_ONLY)));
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

  /** The digest of the rules that last wrote the table, or the empty string. */
  String lastRules() {
    return origin == null ? "" : origin.intake().rules();
  }

  /**
   * What the table lacks of a source table. New rows are added to it if nothing else has changed
   * and the rules take each row alone. Otherwise it is rebuilt.
   */
  public Backlog behind(SourceTable source, ZoneId zone, Reach reach) throws IOException {
    String rules = digest(zone, source.table().schemaText());
    if (origin == null) {
      return rebuild(source.files(), rules);
    }
    Intake intake = origin.intake();
    if (!intake.source().isEmpty() && !fullRefresh) {
      throw refused("was made from the folder " + intake.source() + "; use --full-refresh");
    }
    SourceTable.Growth growth =
        !fullRefresh && intake.rules().equals(rules) && origin.since() == Since.NOTHING
            ? source.growthSince(Intake.filesOf(intake.parts()).values()).orElse(null)
            : null;
    if (growth == null
        || !(reach == Reach.ROW || (reach == Reach.INPUT && growth.files().isEmpty()))) {
      if (stage.layer() == Layer.BRONZE && !allowsReset()) {
        throw refused(
            "must be rebuilt to match its source, but has " + Target.RESET_ALLOWED + " false");
      }
      return rebuild(source.files(), rules);
    }
    List<Part> parts =
        growth.compacted()
            ? List.of(new Part(nextVersion(), rules, source.files()))
            : intake.parts();
    boolean isDue = origin.restored() || origin.expiresSoon() || growth.expiresSoon();
    return new Backlog(
        this,
        false,
        growth.files(),
        rules,
        new Carryover(parts, growth.compacted(), List.of(), isDue));
  }

  /**
   * What the table lacks of a folder: the files that it has not taken in.
   *
   * @throws DataException if a file has changed since it was taken in
   * @throws InvalidOptionException if rows would be lost or doubled
   */
  public Backlog behind(Landing landing, Input.Folder folder, ZoneId zone) throws IOException {
    String rules = digest(zone, "");
    if (origin == null) {
      return rebuild(landing.files(), rules);
    }
    Intake intake = origin.intake();
    if (fullRefresh) {
      if (!intake.source().isEmpty()) {
        new Arrivals(landing, target.name(), Intake.filesOf(intake.parts())).requireAll();
      }
      return rebuild(landing.files(), rules);
    }
    if (intake.source().isEmpty()) {
      throw refused("was made from a table, not a folder; use --full-refresh");
    }
    if (origin.since() == Since.RESTORED_TO_UNKNOWN) {
      throw refused(
          "was restored to a version that its log no longer has, so what it lacks is unknown;"
              + " use --full-refresh");
    }
    List<Part> misjudged = misjudged(intake, landing, rules);
    List<Part> kept = intake.parts().stream().filter(part -> !misjudged.contains(part)).toList();
    Arrivals arrivals = new Arrivals(landing, target.name(), Intake.filesOf(kept));
    List<SourceFile> fresh =
        arrivals.fresh(intake.source().equals(folder.name()), folder.allowsOverwrites());
    boolean isDue = origin.restored() || origin.expiresSoon();
    return new Backlog(
        this,
        false,
        fresh,
        rules,
        new Carryover(arrivals.relisted(kept, fresh), false, rowsOf(misjudged), isDue));
  }

  /** What a user should know about a table that reads a folder. */
  public List<String> notes() {
    if (origin == null || fullRefresh) {
      return List.of();
    }
    if (origin.restored()) {
      return List.of(
          "%s was restored, so it takes in again the files that came after version %s, if they are still there"
              .formatted(target.name(), origin.intake().tableVersion()));
    }
    return origin.since() == Since.UNKNOWN
        ? List.of(
            "the log no longer tells what other programs did to %s; if they restored it, use --full-refresh"
                .formatted(target.name()))
        : List.of();
  }

  /**
   * A quarantine table is ahead of its main table if a run was killed between the two, or the main
   * one was restored. These are its parts with files that other rules will now judge there.
   */
  private List<Part> misjudged(Intake intake, Landing landing, String rules) {
    if (main == null) {
      return List.of();
    }
    Map<String, SourceFile> own = Intake.filesOf(intake.parts());
    Map<String, SourceFile> inMain =
        Intake.filesOf(main.origin == null ? List.of() : main.origin.intake().parts());
    Set<SourceFile> ahead = new HashSet<>();
    for (SourceFile listed : landing.files()) {
      SourceFile file = own.get(listed.path());
      SourceFile twin = inMain.get(listed.path());
      if (file != null && (twin == null || !twin.check().equals(file.check()))) {
        ahead.add(file);
      }
    }
    List<Part> parts =
        intake.parts().stream()
            .filter(
                part ->
                    !part.rules().equals(rules) && part.files().stream().anyMatch(ahead::contains))
            .toList();
    if (!parts.stream().allMatch(part -> ahead.containsAll(part.files()))) {
      throw cannotWithdraw();
    }
    return parts;
  }

  /** The table's own files with the rows of some parts, if those can still be taken out. */
  private List<DataFile> rowsOf(List<Part> parts) throws IOException {
    if (table == null || parts.isEmpty()) {
      return List.of();
    }
    List<DataFile> files = new ArrayList<>();
    for (Part part : parts) {
      files.addAll(table.change(part.version()).orElseThrow(this::cannotWithdraw).newRows());
    }
    Set<DataFile.Id> live = table.files().stream().map(DataFile::id).collect(Collectors.toSet());
    if (files.stream().anyMatch(file -> isAppendOnly() || !live.contains(file.id()))) {
      throw cannotWithdraw();
    }
    return files;
  }

  private InvalidOptionException cannotWithdraw() {
    return refused(
        ("has judged files that %s lacks by earlier rules, and cannot give their rows back."
                + " Run once with those rules, or use --full-refresh")
            .formatted(stage.target().name()));
  }

  /** Has a writer commit the table's next record. */
  void record(DeltaWriter writer, String rules, List<Part> parts, boolean replaces) {
    String source = stage.input() instanceof Input.Folder folder ? folder.name() : "";
    boolean rejudges =
        replaces
            && !source.isEmpty()
            && stored != null
            && stored.parts().stream().anyMatch(part -> !part.rules().equals(rules));
    String rebuiltBefore = rejudges && main != null ? main.recordName() : "";
    new Intake(Intake.FORMAT, stage.flow(), source, rules, nextVersion(), rebuiltBefore, parts)
        .store(writer, replaces ? null : stored);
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
