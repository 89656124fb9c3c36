package dev.sluice.pipeline;

import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.util.List;

/** Rules send rows the same ways on Spark. */
class RulesOnSparkTest extends RulesTest {
  @Override
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    return new BothEngines(this).run(plan, options);
  }
}
