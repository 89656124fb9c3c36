/** Times the Spark library beside plain Spark. */
@NullMarked
package dev.sluice.sparkbench;

import org.jspecify.annotations.NullMarked;
