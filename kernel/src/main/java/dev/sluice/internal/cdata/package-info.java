/** Imports through the C Data and C Stream interfaces, which Arrow's optional module provides. */
@NullMarked
package dev.sluice.internal.cdata;

import org.jspecify.annotations.NullMarked;
