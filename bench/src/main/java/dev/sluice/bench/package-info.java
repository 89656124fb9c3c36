/** The command behind {@code bench/run}. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
