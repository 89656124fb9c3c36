/** Turns a boolean expression into the kernel's conditions. Not public API. */
@NullMarked
package dev.sluice.sql.lower;

import org.jspecify.annotations.NullMarked;
