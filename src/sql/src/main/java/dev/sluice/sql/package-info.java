/**
 * Spark SQL expressions on Arrow data, without Spark. Start at {@link dev.sluice.sql.SparkSql}.
 *
 * <p>Text takes one road: {@code Grammar} parses it to {@code Syntax}; {@code Binder} types that as
 * an {@code Expr}, through the definitions in {@code Functions}; {@code Lowering} hands the kernel
 * all that it can test itself; and a {@code Program} computes the rest, a column at a time.
 */
@NullMarked
package dev.sluice.sql;

import org.jspecify.annotations.NullMarked;
