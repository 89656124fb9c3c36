/** Filters and their waterfalls on Apache Spark. Start at {@link dev.sluice.spark.SparkFilter}. */
@NullMarked
package dev.sluice.spark;

import org.jspecify.annotations.NullMarked;
