/** Where files are kept: listing, ranged reads, and outputs that appear whole or not at all. */
@NullMarked
package dev.sluice.formats.storage;

import org.jspecify.annotations.NullMarked;
