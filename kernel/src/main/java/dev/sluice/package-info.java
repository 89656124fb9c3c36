/** Filters Arrow batches. Start at {@code Filter}. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
