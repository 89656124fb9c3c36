package dev.sluice.formats;

/**
 * How delimited text is laid out.
 *
 * @param header whether a first row names the columns
 */
public record TextStyle(char separator, boolean header) {
  /** Commas, under a header. */
  public static final TextStyle DEFAULT = new TextStyle(',', true);
}
