/** Draws SQL conditions from a seed. */
@NullMarked
package dev.sluice.bench.generate;

import org.jspecify.annotations.NullMarked;
