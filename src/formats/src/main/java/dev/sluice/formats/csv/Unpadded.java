package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a block again without the spaces around its cells, line for line. FastCSV's parser for
 * such text gives no positions, which the rest of this package works with.
 */
final class Unpadded extends AbstractBaseCsvCallbackHandler<Object> {
  private final Dialect dialect;
  private final StringBuilder text = new StringBuilder();
  private int wholeRecords;

  private Unpadded(Dialect dialect) {
    this.dialect = dialect;
  }

  /** The text without padding. It ends in a line break, or in an open quote where it is broken. */
  static byte[] of(byte[] bytes, int length, Dialect dialect) {
    Unpadded result = new Unpadded(dialect);
    try {
      boolean _ = dialect.reader().build(result, new ByteChars(bytes, length)).iterator().hasNext();
    } catch (CsvParseException e) {
      result.text.setLength(result.wholeRecords);
      result.text.append(dialect.quote()).append('\n');
    }
    return result.text.toString().getBytes(ISO_8859_1);
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    if (index > 0) {
      text.append(dialect.separator());
    }
    String cell = new String(buffer, offset, length);
    String quote = String.valueOf(dialect.quote());
    text.append(quoted ? quote + cell.replace(quote, quote + quote) + quote : cell.trim());
  }

  @Override
  protected @Nullable Object buildRecord() {
    wholeRecords = text.append('\n').length();
    return null;
  }
}
