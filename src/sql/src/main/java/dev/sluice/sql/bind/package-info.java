/** Resolves names, and types an expression. Not public API. */
@NullMarked
package dev.sluice.sql.bind;

import org.jspecify.annotations.NullMarked;
