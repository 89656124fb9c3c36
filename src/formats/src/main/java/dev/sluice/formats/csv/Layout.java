package dev.sluice.formats.csv;

import java.util.List;

/**
 * Where the table stands in a file.
 *
 * @param names of the columns, all different
 * @param header whether the file gives the names
 * @param spareCells how many empty cells a row may have after its last column
 * @param bytesBefore the bytes of UTF-8 above the first row of data
 * @param linesBefore the lines above it
 * @param notes what was assumed, for the user to check
 */
record Layout(
    Dialect dialect,
    List<String> names,
    boolean header,
    int spareCells,
    int bytesBefore,
    int linesBefore,
    List<String> notes) {}
