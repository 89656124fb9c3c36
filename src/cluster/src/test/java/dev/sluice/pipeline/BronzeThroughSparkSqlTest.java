package dev.sluice.pipeline;

import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.util.List;

/** Every type and fault also survives the way through Spark's own rows. */
class BronzeThroughSparkSqlTest extends BronzeTest {
  @Override
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    return BothEngines.delegating(this).run(plan, options);
  }
}
