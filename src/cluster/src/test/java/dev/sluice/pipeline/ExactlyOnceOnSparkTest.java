package dev.sluice.pipeline;

import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/**
 * Spark takes each file in once, also after embedded runs that were killed, and racing with them.
 */
@Tag("heavy")
class ExactlyOnceOnSparkTest extends ExactlyOnceTest {
  /** Going back to compare would disturb a run that is under way. */
  @Override
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    var engines = new BothEngines(this);
    return engines.run(
        plan, options, options.storage() instanceof WatchedStorage ? null : engines.spark());
  }
}
