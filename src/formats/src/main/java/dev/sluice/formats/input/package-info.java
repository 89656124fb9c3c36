/** Many files as one table: folders, globs, partition folders and columns matched by name. */
@NullMarked
package dev.sluice.formats.input;

import org.jspecify.annotations.NullMarked;
