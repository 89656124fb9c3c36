package dev.sluice.sql;

import dev.sluice.Condition;
import dev.sluice.Step;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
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

  @Override
  public Condition plan(Schema schema) {
    Session session = now == null ? Session.start(zone) : Session.at(zone, now);
    Binder binder = new Binder(schema, null, session);
    new Projection(select, zone).select(binder);
    return new Lowering(session).condition(binder.condition(condition));
  }
}
