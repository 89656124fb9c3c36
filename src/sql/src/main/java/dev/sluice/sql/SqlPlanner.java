package dev.sluice.sql;

import dev.sluice.Condition;
import dev.sluice.Step;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.lower.Lowering;
import dev.sluice.sql.parse.Grammar;
import dev.sluice.sql.types.ArrowTypes;
import dev.sluice.sql.types.Session;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain Step#planner() planner} of a SQL step, which tells another engine what was
 * written.
 *
 * @param condition the step's text
 * @param select the select list whose aliases the condition sees before the columns
 * @param zone the session time zone
 * @param now the current time, or null to read the clock when the step is planned
 */
public record SqlPlanner(String condition, List<String> select, ZoneId zone, @Nullable Instant now)
    implements Step.Planner {

  /** Copies the list. */
  public SqlPlanner {
    select = List.copyOf(select);
  }

  /** With the clock stopped, unless it is already, so that all who plan the step agree. */
  public SqlPlanner stoppedAt(Instant time) {
    return now == null ? new SqlPlanner(condition, select, zone, time) : this;
  }

  /**
   * Checks what no engine should take, though Spark would.
   *
   * @throws dev.sluice.InvalidStepException if a test reads no column, yet has the name of a column
   *     or alias in double quotes
   */
  public void checkQuotes(List<String> columns) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(name -> names.add(name.strip()));
    Grammar.refuseQuotedNames(condition, name -> names.contains(name.strip()) || isAlias(name));
  }

  private boolean isAlias(String name) {
    return select.stream().anyMatch(item -> name.equalsIgnoreCase(Grammar.aliasOf(item)));
  }

  @Override
  public Condition plan(Schema schema) {
    checkQuotes(schema.getFields().stream().map(ArrowTypes::nameOf).toList());
    Session session = now == null ? Session.start(zone) : Session.at(zone, now);
    Binder binder = new Binder(schema, null, session);
    new Projection(select, zone).select(binder);
    return new Lowering(session).plan(binder.condition(condition));
  }
}
