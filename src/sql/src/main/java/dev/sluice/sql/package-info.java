/**
 * Spark SQL expressions on Arrow data, without Spark. Start at {@link dev.sluice.sql.SparkSql}.
 *
 * <p>Text takes one road: {@code parse} makes a syntax tree of it; {@code bind} types that as the
 * kernel's expression, through the definitions in {@code functions}; and {@code lower} makes that a
 * condition. Only this package is public API.
 */
@NullMarked
package dev.sluice.sql;

import org.jspecify.annotations.NullMarked;
