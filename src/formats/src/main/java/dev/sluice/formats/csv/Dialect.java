package dev.sluice.formats.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;

/**
 * The characters that give a file its structure. Both are ASCII.
 *
 * @param padded whether spaces follow each separator, and so are not part of the cells
 */
record Dialect(char separator, char quote, boolean padded) {
  private static final int MAX_CELL_CHARS = 128 << 20;

  /** FastCSV set up to give every line, and to leave the count of cells to its caller. */
  CsvReader.CsvReaderBuilder reader() {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(quote)
        .trimWhitespacesAroundQuotes(padded)
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(MAX_CELL_CHARS);
  }

  Dialect withPadding(boolean isPadded) {
    return new Dialect(separator, quote, isPadded);
  }
}
