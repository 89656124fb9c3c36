package dev.sluice.bench.engine;

import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import dev.sluice.bench.suite.Term;
import java.util.List;

/** Something that a case is timed on. */
public enum Engine {
  SLUICE("Sluice"),
  POLARS("Polars"),
  DUCKDB("DuckDB"),
  ARROW("Arrow C++"),
  LOOP("Java loop"),
  SPARK("Spark"),
  FLOOR("Floor");

  private final String title;

  Engine(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isPeer() {
    return this != SLUICE && this != FLOOR;
  }

  /** The peers that are seldom the fastest get fewer repetitions. */
  public Budget budget(int millis) {
    return new Budget(this == DUCKDB || this == LOOP ? millis / 2 : millis);
  }

  /** Whether this engine takes part in a case. */
  public boolean runs(Case c) {
    if (c.group() == Group.FAN_OUT || this == SPARK) {
      return c.group() == Group.FAN_OUT && (this == SLUICE || this == DUCKDB || this == SPARK);
    }
    if (c.group() == Group.COMMAND) {
      // A command's floor is an empty JVM, which says something only about its start.
      return this == FLOOR ? c.name().equals(Cases.COMMAND_START) : this != ARROW && this != LOOP;
    }
    boolean sql = c.terms().stream().anyMatch(Term.Sql.class::isInstance);
    return switch (this) {
      case SLUICE -> true;
      case SPARK -> false;
      case POLARS, DUCKDB, ARROW -> !c.group().comparesWithItself() && canSpell(c);
      case FLOOR -> !c.group().comparesWithItself() && !sql;
      // It is too slow to be the one to beat, or to run everywhere.
      case LOOP ->
          !sql && (c.group() == Group.EIGHT || c.group() == Group.SELECT || c.group() == Group.OWN);
    };
  }

  private boolean canSpell(Case c) {
    return c.plainTerms().stream()
        .noneMatch(term -> term instanceof Term.Sql sql && spellings(sql).isEmpty());
  }

  private List<String> spellings(Term.Sql sql) {
    return this == POLARS ? sql.polars() : this == DUCKDB ? sql.duckdb() : sql.arrow();
  }
}
