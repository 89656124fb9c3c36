package dev.sluice.pipeline;

import dev.sluice.Waterfall;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What came of one stage.
 *
 * @param counts of the rows that this run read; null if it did not read them all
 * @param commits one for each table that got a new version, the main table's first
 * @param message why the stage is not done
 */
public record Outcome(
    Stage stage,
    Status status,
    @Nullable Counts counts,
    List<Commit> commits,
    @Nullable String message,
    List<String> notes) {

  /** How far a stage got. */
  public enum Status {
    /** Its tables hold all of its input. */
    DONE,
    /** Its columns are not known yet, as no file has arrived. */
    WAITING,
    /** The stage that writes its input failed. */
    SKIPPED,
    /** Bad data, or an error of I/O. */
    FAILED,
    /** A row failed an {@code expect_or_fail} rule. */
    EXPECTATION_FAILED;

    /** The name as the metrics spell it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The counts of the rows that a stage read.
   *
   * @param waterfall of the where clauses
   * @param failures for each of the stage's expectations, how many of the rows that passed the
   *     where clauses failed it
   */
  public record Counts(Waterfall waterfall, List<Long> failures) {
    /** The counts of no rows. */
    public static Counts none(Rules rules) {
      var steps = rules.where().stream().map(sql -> new Waterfall.StepCount(sql, 0, 0, 0, null));
      return new Counts(
          new Waterfall(0, steps.toList()), Collections.nCopies(rules.expectations().size(), 0L));
    }

    /** Adds the counts of the same rules on the next part of the input. */
    public Counts plus(Counts next) {
      return new Counts(
          waterfall.plus(next.waterfall),
          IntStream.range(0, failures.size())
              .mapToObj(rule -> failures.get(rule) + next.failures.get(rule))
              .toList());
    }
  }

  /**
   * A new version of a table.
   *
   * @param replaced whether the rows are all that the table holds, rather than added to it
   * @param files how many files of the input it took in
   */
  public record Commit(Target table, long version, boolean replaced, int files, long rows) {}

  /** A stage that read nothing and wrote nothing. */
  public static Outcome stopped(Stage stage, Status status, String message) {
    return new Outcome(stage, status, null, List.of(), message, List.of());
  }
}
