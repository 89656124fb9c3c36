/** Runs a filter from a source to its outputs. Start at {@code FilterJob}. */
@NullMarked
package dev.sluice.formats.job;

import org.jspecify.annotations.NullMarked;
