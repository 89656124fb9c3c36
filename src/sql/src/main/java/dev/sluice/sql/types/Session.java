package dev.sluice.sql.types;

import dev.sluice.internal.PlanningClock;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Zone;
import java.time.Instant;
import java.time.ZoneId;

/** What an expression depends on besides its columns. The clock stands still once it is bound. */
public record Session(Zone zone, long now) {
  public static Session start(ZoneId zone) {
    return at(zone, Instant.now());
  }

  public static Session at(ZoneId zone, Instant now) {
    return new Session(new Zone(zone), Times.micros(now));
  }

  @Override
  public long now() {
    PlanningClock.noteReading();
    return now;
  }

  public long today() {
    return Times.day(zone.toLocal(now()));
  }

  /** The zone in which a timestamp of this type shows its clock time. */
  public Zone zoneOf(Type type) {
    return type.is(Type.Kind.TIMESTAMP) ? zone : Zone.UTC;
  }
}
