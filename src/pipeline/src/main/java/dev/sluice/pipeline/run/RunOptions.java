package dev.sluice.pipeline.run;

import dev.sluice.formats.storage.Storage;
import java.time.ZoneId;

/**
 * How to run a plan.
 *
 * @param zone the session time zone of SQL, and of timestamps in files that name none
 * @param fullRefresh whether to rebuild every table from all of its input, as a new version
 */
public record RunOptions(Storage storage, ZoneId zone, int threads, boolean fullRefresh) {}
