package dev.sluice.formats.csv;

import java.util.ArrayList;
import java.util.List;

/**
 * Where the table stands in a file.
 *
 * @param names of the columns, all different
 * @param unused the columns after them, which have no name and so far no value
 * @param header whether the file gives the names
 * @param spareCells how many empty cells a row may have after its last column
 * @param bytesBefore the bytes of UTF-8 above the first row of data
 * @param linesBefore the lines above it
 * @param notes what was assumed, for the user to check
 */
record Layout(
    Dialect dialect,
    List<String> names,
    List<String> unused,
    boolean header,
    int spareCells,
    int bytesBefore,
    int linesBefore,
    List<String> notes) {

  /** The layout once an unused column turns out to hold something. */
  Layout withAllColumns() {
    List<String> all = new ArrayList<>(names);
    all.addAll(unused);
    return new Layout(
        dialect,
        all,
        List.of(),
        header,
        spareCells - unused.size(),
        bytesBefore,
        linesBefore,
        notes);
  }
}
