/** The operations of the expression engine, in no dialect: each takes its rules as options. */
@NullMarked
package dev.sluice.internal.function;

import org.jspecify.annotations.NullMarked;
