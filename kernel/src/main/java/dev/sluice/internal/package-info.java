/** Parts that Sluice's own modules share. Nothing here or below is public API. */
@NullMarked
package dev.sluice.internal;

import org.jspecify.annotations.NullMarked;
