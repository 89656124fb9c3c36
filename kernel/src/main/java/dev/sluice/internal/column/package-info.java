/** Arrow's physical layouts, read in place through bounded memory segments. */
@NullMarked
package dev.sluice.internal.column;

import org.jspecify.annotations.NullMarked;
