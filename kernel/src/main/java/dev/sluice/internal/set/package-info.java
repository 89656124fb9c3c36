/** The structures behind key sets and {@code in} lists. */
@NullMarked
package dev.sluice.internal.set;

import org.jspecify.annotations.NullMarked;
