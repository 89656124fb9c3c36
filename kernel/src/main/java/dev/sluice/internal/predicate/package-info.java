/** Compiles conditions, and runs them morsel by morsel on a selection bitmap. */
@NullMarked
package dev.sluice.internal.predicate;

import org.jspecify.annotations.NullMarked;
