/** Spark in local mode, with Delta, as a process. */
@NullMarked
package dev.sluice.sparkpeer;

import org.jspecify.annotations.NullMarked;
