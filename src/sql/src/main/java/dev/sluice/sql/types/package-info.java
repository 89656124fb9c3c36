/** Spark's types: their literals, coercions, casts and spellings. Not public API. */
@NullMarked
package dev.sluice.sql.types;

import org.jspecify.annotations.NullMarked;
