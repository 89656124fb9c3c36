package dev.sluice.formats;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A table that is read as independent chunks, any number of times.
 *
 * <p>A text file's schema is at first a guess from its start. A chunk that contradicts the guess
 * throws a {@code DataException}; its reader then calls {@link #infer} and starts again.
 */
public interface Source extends Closeable {
  /** The columns. */
  Schema schema();

  /** The dictionaries that the schema names. Only their types count: batches bring their own. */
  default DictionaryProvider dictionaries() {
    return new DictionaryProvider.MapDictionaryProvider();
  }

  /** The paths that are read, which no output may replace. */
  List<String> paths();

  /** The sum of the chunks' sizes, in bytes where possible; -1 if it is not known. */
  long size();

  /**
   * Starts a pass from the first row.
   *
   * @param last whether no pass will follow, so that a stream need not be kept
   */
  Scan scan(boolean last) throws IOException;

  /** Whether any of its files is text, in which types follow from values and are not stored. */
  default boolean isText() {
    return false;
  }

  /** Whether later rows could change a column's type. */
  default boolean isTypeGuessed(int column) {
    return false;
  }

  /** Whether a column is text only for want of any value that could show its type. */
  default boolean isBlank(int column) {
    return false;
  }

  /** Whether later rows could add columns. */
  default boolean mayGainColumns() {
    return false;
  }

  /** Whether later rows could change the schema in any way. */
  default boolean isGuess() {
    for (int column = 0; column < schema().getFields().size(); column++) {
      if (isTypeGuessed(column)) {
        return true;
      }
    }
    return mayGainColumns();
  }

  /**
   * Reads all rows, so that the schema is no longer a guess. A malformed record ends the input
   * here, and is reported by the next pass.
   */
  default void infer(Workforce workforce) throws IOException {}

  /** Whether {@link Chunk#takeAsTyped} gives a column without relying on its type. */
  default boolean keepsText(int column) {
    return false;
  }

  /** How the source was written, for a text output to follow. */
  default TextStyle style() {
    return TextStyle.DEFAULT;
  }

  /** What a user should know after a run that tested these columns, or wrote their values. */
  default List<String> notes(List<Integer> tested) {
    return List.of();
  }

  @Override
  default void close() throws IOException {}
}
