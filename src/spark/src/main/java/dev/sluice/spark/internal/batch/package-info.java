/** Runs the kernel in a task, on Spark's batches or rows. */
@NullMarked
package dev.sluice.spark.internal.batch;

import org.jspecify.annotations.NullMarked;
