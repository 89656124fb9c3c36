/**
 * Parquet, in and out. Hardwood decodes and encodes the pages; this package decides which pages to
 * decode, and moves their values to and from Arrow.
 */
@NullMarked
package dev.sluice.formats.parquet;

import org.jspecify.annotations.NullMarked;
