package dev.sluice.formats.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.util.Iterator;
import java.util.Objects;

/**
 * The characters that give a file its structure. Both are ASCII.
 *
 * @param padded whether spaces follow each separator, and so are not part of the cells
 */
record Dialect(char separator, char quote, boolean padded) {
  /** The most cells in a row. */
  static final int MAX_COLUMNS = 100_000;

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

  /** The records of a text as strings. Their limits are Sluice's, not FastCSV's lower ones. */
  Iterator<CsvRecord> records(String text) {
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(MAX_COLUMNS)
            .maxRecordSize(MAX_CELL_CHARS)
            .maxFieldSize(MAX_CELL_CHARS)
            .build();
    return reader().build(handler, text).iterator();
  }

  /** Why FastCSV gave up on a record. It has one exception for everything. */
  static String reason(CsvParseException failure) {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    return String.valueOf(cause.getMessage()).endsWith(" fields")
        ? CsvRows.TOO_WIDE
        : CsvRows.MISPLACED_QUOTE;
  }

  Dialect withPadding(boolean isPadded) {
    return new Dialect(separator, quote, isPadded);
  }
}
