/**
 * Puts steps into Spark's query plans. Classes are public here only for Spark and for pipelines.
 */
@NullMarked
package dev.sluice.spark.internal.plan;

import org.jspecify.annotations.NullMarked;
