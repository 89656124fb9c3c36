/** Reads and writes files as chunks of Arrow data. Start at {@code Inputs} and {@code Output}. */
@NullMarked
package dev.sluice.formats;

import org.jspecify.annotations.NullMarked;
