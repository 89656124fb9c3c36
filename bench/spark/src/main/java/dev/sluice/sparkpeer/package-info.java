/** Spark on this machine, for tests and benchmarks. */
@NullMarked
package dev.sluice.sparkpeer;

import org.jspecify.annotations.NullMarked;
