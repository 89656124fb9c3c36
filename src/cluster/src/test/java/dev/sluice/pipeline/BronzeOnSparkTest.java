package dev.sluice.pipeline;

import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.util.List;

/** Files become the same rows on Spark. */
class BronzeOnSparkTest extends BronzeTest {
  @Override
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    return new BothEngines(this).run(plan, options);
  }
}
