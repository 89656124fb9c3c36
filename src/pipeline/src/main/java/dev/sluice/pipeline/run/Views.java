package dev.sluice.pipeline.run;

import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Batches that borrow their vectors, and so are not closed. */
final class Views {
  private Views() {}

  static VectorSchemaRoot of(List<FieldVector> vectors, int rowCount) {
    return new VectorSchemaRoot(
        vectors.stream().map(FieldVector::getField).toList(), vectors, rowCount);
  }

  /** The columns at some positions. */
  static VectorSchemaRoot of(VectorSchemaRoot batch, List<Integer> positions) {
    return of(positions.stream().map(batch::getVector).toList(), batch.getRowCount());
  }

  /** Some of a schema's columns, from a batch that holds others too. Both lists ascend. */
  static VectorSchemaRoot of(VectorSchemaRoot batch, List<Integer> held, List<Integer> wanted) {
    return of(
        batch, wanted.stream().map(column -> Collections.binarySearch(held, column)).toList());
  }
}
