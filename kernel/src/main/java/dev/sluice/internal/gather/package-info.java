/** Copies the selected rows of any layout into exactly sized buffers. */
@NullMarked
package dev.sluice.internal.gather;

import org.jspecify.annotations.NullMarked;
