package dev.sluice.s3;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An object as it was when it was found.
 *
 * @param tag its ETag, or null for one that is taken on trust
 */
record Version(Location location, long size, Instant modified, @Nullable String tag) {}
