package dev.sluice.pipeline.run;

import dev.sluice.formats.job.Progress;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Reads and writes the rows of a run. The {@link Runner} decides what is to be read, and commits.
 * What passes between the two are values, which name no open file and no storage.
 */
public interface Engine {
  /** Does something with each file, and gives the results in the same order, or the first error. */
  <T> List<T> map(List<SourceFile> files, Chore<T> chore) throws IOException;

  /** Carries out a task, with a delivery for each order. Bad data fails only the deliveries. */
  List<Delivery> run(Task task, Progress progress) throws IOException;

  /** The SQL of the rules that this engine can {@linkplain Order#delegated evaluate itself}. */
  default Optional<Dialect> dialect() {
    return Optional.empty();
  }
}
