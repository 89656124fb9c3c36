/** Delimited text, as people save it. FastCSV splits it into cells. */
@NullMarked
package dev.sluice.formats.csv;

import org.jspecify.annotations.NullMarked;
