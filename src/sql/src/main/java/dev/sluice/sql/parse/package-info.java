/** SQL text to {@code Syntax}, by Spark's grammar. Not public API. */
@NullMarked
package dev.sluice.sql.parse;

import org.jspecify.annotations.NullMarked;
