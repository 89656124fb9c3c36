/**
 * The expression engine: a typed tree ({@code Expr}), and a {@code Program} that computes it a
 * block of rows at a time.
 */
@NullMarked
package dev.sluice.internal.expression;

import org.jspecify.annotations.NullMarked;
