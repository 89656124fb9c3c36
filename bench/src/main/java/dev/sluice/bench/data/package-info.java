/** The seeded tables that the cases filter. */
@NullMarked
package dev.sluice.bench.data;

import org.jspecify.annotations.NullMarked;
