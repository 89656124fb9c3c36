/** Runs a plan in this process, on Sluice's kernel. */
@NullMarked
package dev.sluice.pipeline.embedded;

import org.jspecify.annotations.NullMarked;
