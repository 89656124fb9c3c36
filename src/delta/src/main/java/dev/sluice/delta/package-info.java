/**
 * Delta tables. Delta Kernel keeps the log, and Sluice's own Parquet reader and writer move the
 * rows. {@link dev.sluice.delta.DeltaTable} reads, and {@link dev.sluice.delta.DeltaWriter} and
 * {@link dev.sluice.delta.DeltaOutput} write.
 */
@NullMarked
package dev.sluice.delta;

import org.jspecify.annotations.NullMarked;
