package dev.sluice.spark.internal.batch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.BinaryView;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Some rows of another vector. Spark copies them when it makes rows, so a gather would be waste.
 */
final class PickedVector extends ColumnVector {
  private final ColumnVector source;
  private final int[] rows;
  private final boolean mayHaveNull;
  private final List<ColumnVector> children = new ArrayList<>(0);

  private PickedVector(ColumnVector source, int[] rows) {
    super(source.dataType());
    this.source = source;
    this.rows = rows;
    mayHaveNull = source.hasNull();
  }

  static ColumnarBatch batch(ColumnarBatch source, int[] rows) {
    ColumnVector[] columns = new ColumnVector[source.numCols()];
    Arrays.setAll(columns, i -> new PickedVector(source.column(i), rows));
    return new ColumnarBatch(columns, rows.length);
  }

  @Override
  public void close() {
    source.close();
  }

  @Override
  public void closeIfFreeable() {
    source.closeIfFreeable();
  }

  @Override
  public boolean hasNull() {
    return mayHaveNull && Arrays.stream(rows).anyMatch(source::isNullAt);
  }

  @Override
  public int numNulls() {
    return (int) Arrays.stream(rows).filter(source::isNullAt).count();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    while (children.size() <= ordinal) {
      children.add(new PickedVector(source.getChild(children.size()), rows));
    }
    return children.get(ordinal);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return source.getDecimal(rows[row], precision, scale);
  }

  @Override
  public boolean isNullAt(int row) {
    return mayHaveNull && source.isNullAt(rows[row]);
  }

  @Override
  public boolean getBoolean(int row) {
    return source.getBoolean(rows[row]);
  }

  @Override
  public byte getByte(int row) {
    return source.getByte(rows[row]);
  }

  @Override
  public short getShort(int row) {
    return source.getShort(rows[row]);
  }

  @Override
  public int getInt(int row) {
    return source.getInt(rows[row]);
  }

  @Override
  public long getLong(int row) {
    return source.getLong(rows[row]);
  }

  @Override
  public float getFloat(int row) {
    return source.getFloat(rows[row]);
  }

  @Override
  public double getDouble(int row) {
    return source.getDouble(rows[row]);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return source.getUTF8String(rows[row]);
  }

  @Override
  public byte[] getBinary(int row) {
    return source.getBinary(rows[row]);
  }

  @Override
  public BinaryView getBinaryView(int row) {
    return source.getBinaryView(rows[row]);
  }

  @Override
  public CalendarInterval getInterval(int row) {
    return source.getInterval(rows[row]);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return source.getArray(rows[row]);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return source.getMap(rows[row]);
  }
}
