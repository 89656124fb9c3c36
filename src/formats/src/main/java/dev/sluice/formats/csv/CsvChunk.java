package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.TextBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/**
 * A block of a CSV file. It is split once, and each column is converted only if it is asked for.
 */
final class CsvChunk implements Chunk {
  private final CsvScan scan;
  private final TextBlock block;
  private @Nullable CellConverter converter;

  CsvChunk(CsvScan scan, TextBlock block) {
    this.scan = scan;
    this.block = block;
  }

  private CellConverter converter() {
    if (converter == null) {
      converter = scan.borrowConverter();
      converter.rows().split(block);
      if (block.isLast()) {
        scan.findings().inspectEnd(converter.rows(), scan.blankRowsAtEnd());
      }
    }
    return converter;
  }

  private CsvRows rows() {
    return converter().rows();
  }

  @Override
  public long size() {
    return block.size();
  }

  /**
   * What a chunk's columns hold.
   *
   * @param isLast whether no row follows, or none that can be read
   */
  record Contents(List<ColumnProfile> profiles, boolean isLast, boolean fillsUnusedColumn) {}

  /** Profiles the columns, passing over those already known to be text. */
  Contents contents(boolean[] isText) {
    List<ColumnProfile> profiles = new ArrayList<>();
    for (int column = 0; column < rows().width(); column++) {
      profiles.add(new ColumnProfile());
      if (!isText[column]) {
        converter().profile(column, profiles.getLast());
      }
    }
    return new Contents(
        profiles, block.isLast() || rows().fault() != null, rows().fillsUnusedColumn());
  }

  @Override
  public Batch read(List<Integer> columns) {
    while (true) {
      try {
        return batch(columns, null, false);
      } catch (DataException e) {
        // The rows before a bad cell are still tested, as one of them may fail or end the input.
        rows().endAt((int) e.rowIndex(), e.reason());
      }
    }
  }

  @Override
  public Batch take(Selection rows, List<Integer> columns) {
    return batch(columns, rows.toIndices(), false);
  }

  @Override
  public Batch takeAsTyped(Selection rows, List<Integer> columns) {
    return batch(columns, rows.toIndices(), true);
  }

  private Batch batch(List<Integer> columns, int @Nullable [] picked, boolean asTyped) {
    return Batch.build(
        picked == null ? rows().count() : picked.length,
        columns.size(),
        i -> {
          CsvColumn column = scan.columns().get(columns.get(i));
          if (column.index() == rows().width()) {
            return rescued(column, picked);
          }
          return asTyped && picked != null
              ? converter().asTyped(column, picked)
              : converter().values(column, picked);
        });
  }

  private FieldVector rescued(CsvColumn column, int @Nullable [] picked) {
    int count = picked == null ? rows().count() : picked.length;
    VarCharVector vector = new VarCharVector(column.field(), scan.allocator());
    try {
      for (int i = 0; i < count; i++) {
        List<String> extra = rows().extraCells(picked == null ? i : picked[i]);
        if (extra != null) {
          vector.setSafe(i, json(extra, column.index()).getBytes(UTF_8));
        }
      }
      vector.setValueCount(count);
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw e;
    }
  }

  private static String json(List<String> cells, int firstColumn) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < cells.size(); i++) {
      String value = new String(JsonStringEncoder.getInstance().quoteAsString(cells.get(i)));
      object.add("\"_c" + (firstColumn + i) + "\":\"" + value + "\"");
    }
    return object.toString();
  }

  /** Some rows as they stand in the file, each ended by LF; null unless it is in this dialect. */
  byte @Nullable [] records(Selection selection, char separator) {
    Dialect dialect = scan.layout().dialect();
    CsvRows rows = rows();
    if (dialect.separator() != separator
        || dialect.quote() != '"'
        || scan.columns().size() != rows.width()) {
      return null;
    }
    int[] picked = selection.toIndices();
    int[] ends = new int[picked.length];
    int size = 0;
    for (int i = 0; i < picked.length; i++) {
      ends[i] = rows.rowEnd(picked[i]);
      size += ends[i] - rows.rowStart(picked[i]) + 1;
    }
    byte[] records = new byte[size];
    for (int i = 0, at = 0; i < picked.length; i++) {
      int start = rows.rowStart(picked[i]);
      System.arraycopy(rows.bytes(), start, records, at, ends[i] - start);
      at += ends[i] - start;
      records[at++] = '\n';
    }
    return records;
  }

  @Override
  public @Nullable DataException fault() {
    String reason = rows().fault();
    return reason == null ? null : new DataException(reason, rows().count());
  }

  @Override
  public String place(long row) {
    return row < 0
        ? scan.name()
        : scan.name() + ", line " + (block.firstLine() + rows().line((int) row));
  }

  @Override
  public void close() {
    if (converter != null) {
      scan.giveBack(converter);
      converter = null;
    }
    block.close();
  }
}
