package dev.sluice.internal.simd;

/**
 * How one number of a block lies in memory, as it does in Arrow. It loads without the Vector API.
 */
public enum Lane {
  INT(Integer.BYTES),
  LONG(Long.BYTES),
  FLOAT(Float.BYTES),
  DOUBLE(Double.BYTES);

  public final int width;

  Lane(int width) {
    this.width = width;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isWide() {
    return width == Long.BYTES;
  }
}
