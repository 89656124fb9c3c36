/** Checks and runs a plan: what to read, how rows are routed, and what to commit. */
@NullMarked
package dev.sluice.pipeline.run;

import org.jspecify.annotations.NullMarked;
