package dev.sluice.formats;

import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * How to read files. What is null is worked out from the file.
 *
 * @param separator between a CSV's cells
 * @param quote around a CSV's cells, or {@link #NO_QUOTE}
 * @param quoteGiven whether the quote was chosen, so that it holds even where it looks stray
 * @param header whether a CSV's first row names the columns
 * @param skipLines how many lines stand above a CSV's first row
 * @param encoding of text without a byte-order mark; UTF-8 if null
 * @param nulls cell texts that mean NULL in every CSV column
 * @param types of a text format's columns, by name
 * @param dateOrder of dates such as 03/04/2024
 * @param decimalMark in a CSV's numbers: a point or a comma
 * @param columnNames of a CSV without a header; empty to number the columns
 * @param inferTypes whether columns without a given type get one from their cells, or are text
 * @param autoLoader whether Auto Loader's rules apply: nothing is detected or trimmed, only empty
 *     cells and {@code nulls} are NULL, short rows are filled with NULL, and a last column, {@link
 *     #RESCUED}, holds a long row's extra cells as JSON
 */
public record ReadOptions(
    @Nullable Character separator,
    char quote,
    boolean quoteGiven,
    @Nullable Boolean header,
    @Nullable Integer skipLines,
    @Nullable Charset encoding,
    List<String> nulls,
    Map<String, Field> types,
    @Nullable DateOrder dateOrder,
    @Nullable Character decimalMark,
    List<String> columnNames,
    boolean inferTypes,
    boolean autoLoader) {

  /** The name of the column for values that fit no other. */
  public static final String RESCUED = "_rescued_data";

  /** The quote of a file in which quotes are plain text: a character that text does not hold. */
  public static final char NO_QUOTE = 0;

  /** Works everything out from the file. */
  public static final ReadOptions DEFAULTS = builder().build();

  /** Which part comes first in a date that ends with its year. */
  public enum DateOrder {
    DMY,
    MDY
  }

  /** Copies the collections. */
  public ReadOptions {
    nulls = List.copyOf(nulls);
    types = Map.copyOf(types);
    columnNames = List.copyOf(columnNames);
  }

  /** Starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts from these options. */
  public Builder toBuilder() {
    Builder builder =
        builder()
            .separator(separator)
            .quote(quote)
            .header(header)
            .skipLines(skipLines)
            .encoding(encoding)
            .nulls(nulls)
            .dateOrder(dateOrder)
            .decimalMark(decimalMark)
            .columnNames(columnNames)
            .inferTypes(inferTypes)
            .autoLoader(autoLoader);
    builder.quoteGiven = quoteGiven;
    builder.types.putAll(types);
    return builder;
  }

  /** Sets the components of {@link ReadOptions} by name. */
  public static final class Builder {
    private @Nullable Character separator;
    private char quote = '"';
    private boolean quoteGiven;
    private @Nullable Boolean header;
    private @Nullable Integer skipLines;
    private @Nullable Charset encoding;
    private List<String> nulls = List.of();
    private final Map<String, Field> types = new LinkedHashMap<>();
    private @Nullable DateOrder dateOrder;
    private @Nullable Character decimalMark;
    private List<String> columnNames = List.of();
    private boolean inferTypes = true;
    private boolean autoLoader;

    private Builder() {}

    public Builder separator(@Nullable Character separator) {
      this.separator = separator;
      return this;
    }

    public Builder quote(char quote) {
      this.quote = quote;
      quoteGiven = true;
      return this;
    }

    public Builder header(@Nullable Boolean header) {
      this.header = header;
      return this;
    }

    public Builder skipLines(@Nullable Integer skipLines) {
      this.skipLines = skipLines;
      return this;
    }

    public Builder encoding(@Nullable Charset encoding) {
      this.encoding = encoding;
      return this;
    }

    public Builder nulls(List<String> nulls) {
      this.nulls = nulls;
      return this;
    }

    public Builder dateOrder(@Nullable DateOrder dateOrder) {
      this.dateOrder = dateOrder;
      return this;
    }

    public Builder decimalMark(@Nullable Character decimalMark) {
      this.decimalMark = decimalMark;
      return this;
    }

    public Builder columnNames(List<String> columnNames) {
      this.columnNames = columnNames;
      return this;
    }

    public Builder inferTypes(boolean inferTypes) {
      this.inferTypes = inferTypes;
      return this;
    }

    public Builder autoLoader(boolean autoLoader) {
      this.autoLoader = autoLoader;
      return this;
    }

    public Builder type(String column, ArrowType type) {
      return type(Field.nullable(column, type));
    }

    public Builder type(Field column) {
      types.put(column.getName(), column);
      return this;
    }

    public ReadOptions build() {
      return new ReadOptions(
          separator,
          quote,
          quoteGiven,
          header,
          skipLines,
          encoding,
          nulls,
          types,
          dateOrder,
          decimalMark,
          columnNames,
          inferTypes,
          autoLoader);
    }
  }
}
