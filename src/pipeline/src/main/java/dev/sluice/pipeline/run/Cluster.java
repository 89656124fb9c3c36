package dev.sluice.pipeline.run;

import dev.sluice.pipeline.Plan;
import java.io.IOException;
import java.util.Map;

/** An engine on other machines, which is held until it is closed. */
public interface Cluster extends Engine, AutoCloseable {
  /** Found as a service, where {@code sluice-cluster} is on the class path. */
  interface Connector {
    /**
     * Starts an application for a plan.
     *
     * @param master the cluster's URL
     * @param settings the cluster's own, by key
     */
    Cluster connect(String master, Map<String, String> settings, Plan plan) throws IOException;
  }

  @Override
  void close();
}
