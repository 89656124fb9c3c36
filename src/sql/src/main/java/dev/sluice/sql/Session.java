package dev.sluice.sql;

import dev.sluice.internal.PlanningClock;
import java.time.Instant;
import java.time.ZoneId;

/** What an expression depends on besides its columns. The clock stands still once it is bound. */
record Session(Zone zone, long now) {
  static Session start(ZoneId zone) {
    return at(zone, Instant.now());
  }

  static Session at(ZoneId zone, Instant now) {
    return new Session(new Zone(zone), Times.micros(now));
  }

  @Override
  public long now() {
    PlanningClock.noteReading();
    return now;
  }

  long today() {
    return Times.day(zone.toLocal(now()));
  }

  /** The zone in which a timestamp of this type shows its clock time. */
  Zone zoneOf(Type type) {
    return type.is(Type.Kind.TIMESTAMP) ? zone : Zone.UTC;
  }
}
