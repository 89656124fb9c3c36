package dev.sluice.pipeline.run;

import dev.sluice.pipeline.intake.SourceFile;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * One pass over some of an input, for all the stages that read it.
 *
 * @param orders just one, if that is delegated
 * @param zone the session time zone
 * @param now what the clock reads in the rules, wherever and whenever they run
 */
public record Task(
    Reading reading, List<Piece> pieces, List<Order> orders, ZoneId zone, Instant now) {
  /** The part of this task that reads some pieces. It holds nothing about any other file. */
  public Task of(List<Piece> some) {
    List<SourceFile> files = some.stream().map(Piece::file).distinct().toList();
    List<Order> narrowed = orders.stream().map(order -> order.of(files)).toList();
    return new Task(reading.of(files), List.copyOf(some), narrowed, zone, now);
  }
}
