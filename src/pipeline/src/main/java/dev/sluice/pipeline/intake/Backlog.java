package dev.sluice.pipeline.intake;

import dev.sluice.delta.DataFile;
import dev.sluice.delta.DeltaWriter;
import java.util.ArrayList;
import java.util.List;

/** What one table lacks. */
public final class Backlog {
  private final Ledger ledger;
  private final boolean replaces;
  private final List<SourceFile> files;
  private final String rules;
  private final Carryover carryover;

  /**
   * What becomes of all that the table has taken in before.
   *
   * @param parts what the record goes on saying
   * @param standsForAll whether those also cover the new rows, which are read from other files
   * @param withdrawn the table's own files whose rows are to go
   * @param isDue whether the record must be committed even with no new rows
   */
  record Carryover(
      List<Intake.Part> parts, boolean standsForAll, List<DataFile> withdrawn, boolean isDue) {
    static final Carryover NONE = new Carryover(List.of(), false, List.of(), false);
  }

  Backlog(
      Ledger ledger, boolean replaces, List<SourceFile> files, String rules, Carryover carryover) {
    this.ledger = ledger;
    this.replaces = replaces;
    this.files = files;
    this.rules = rules;
    this.carryover = carryover;
  }

  /** The table. */
  public Ledger ledger() {
    return ledger;
  }

  /** Whether the table starts anew from the files, rather than adding their rows. */
  public boolean replaces() {
    return replaces;
  }

  /** The files to read. */
  public List<SourceFile> files() {
    return files;
  }

  /** Whether there is nothing to commit. */
  public boolean isEmpty() {
    return !replaces && files.isEmpty() && !carryover.isDue();
  }

  /** Whether the rules are others than those of the table's last commit, whose rows it keeps. */
  public boolean keepsRowsOfOtherRules() {
    return !replaces && !ledger.lastRules().equals(rules);
  }

  /**
   * Gives a writer all that it is to commit beside the new rows.
   *
   * @param taken the files, with their checks
   */
  public void record(DeltaWriter writer, List<SourceFile> taken) {
    List<Intake.Part> parts = new ArrayList<>(carryover.parts());
    if (!carryover.standsForAll() && !taken.isEmpty()) {
      parts.add(new Intake.Part(ledger.nextVersion(), rules, taken));
    }
    carryover.withdrawn().forEach(writer::withdraw);
    ledger.record(writer, rules, parts, replaces);
  }
}
