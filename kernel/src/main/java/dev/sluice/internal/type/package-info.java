/** What stored values mean, and where a literal falls among them. */
@NullMarked
package dev.sluice.internal.type;

import org.jspecify.annotations.NullMarked;
