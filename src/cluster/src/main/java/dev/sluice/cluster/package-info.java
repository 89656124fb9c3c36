/** Runs pipelines on Apache Spark. */
@NullMarked
package dev.sluice.cluster;

import org.jspecify.annotations.NullMarked;
