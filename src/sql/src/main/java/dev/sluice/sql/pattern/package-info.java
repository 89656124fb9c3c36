/** Regular expressions and JSON paths. Not public API. */
@NullMarked
package dev.sluice.sql.pattern;

import org.jspecify.annotations.NullMarked;
