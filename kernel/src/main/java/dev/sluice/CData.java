package dev.sluice;

import dev.sluice.internal.cdata.ImportedStream;
import dev.sluice.internal.cdata.Imports;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Filters through Arrow's C Data and C Stream interfaces, reading the input where it lies. This
 * class alone needs {@code org.apache.arrow:arrow-c-data}.
 *
 * <p>As those interfaces prescribe, an input is moved: it is released for the caller, also on
 * failure. The caller still closes the structs that it allocated. The allocator must stay open
 * until the consumer has released the output.
 *
 * <p>Arrow Java before 20 ignores the offset of a sliced array. There, such an array is refused
 * with a {@link DataException}.
 */
public final class CData {
  private CData() {}

  /** Filters one batch, which is a struct array, and exports the kept rows with their schema. */
  public static Waterfall apply(
      Filter filter,
      ArrowArray input,
      ArrowSchema inputSchema,
      ArrowArray output,
      ArrowSchema outputSchema,
      BufferAllocator allocator) {
    try (CDataDictionaryProvider dictionaries = new CDataDictionaryProvider();
        VectorSchemaRoot batch = Imports.emptyBatch(inputSchema, dictionaries, allocator)) {
      Imports.load(input, batch, dictionaries, allocator);
      try (Filtered result = filter.apply(batch, dictionaries, allocator)) {
        Data.exportVectorSchemaRoot(
            allocator, result.rows(), result.dictionaries(), output, outputSchema);
        return result.waterfall();
      }
    } finally {
      input.release();
    }
  }

  /**
   * Exports a stream that filters another as its consumer pulls. Releasing the output releases the
   * input. Errors in the data reach the consumer as errors of the stream.
   *
   * @return the counts of the batches that have been pulled so far
   * @throws InvalidStepException at once, if a step cannot run on the input's schema
   */
  public static Supplier<Waterfall> stream(
      Filter filter, ArrowArrayStream input, ArrowArrayStream output, BufferAllocator allocator)
      throws IOException {
    FilteredReader kept = new FilteredReader(filter, reader(input, allocator), true, allocator);
    try {
      kept.getVectorSchemaRoot();
      Data.exportArrayStream(allocator, kept, output);
      return kept::waterfall;
    } catch (IOException | RuntimeException | Error failure) {
      kept.close();
      throw failure;
    }
  }

  /**
   * Reads a stream, for {@link Filter#stream} or {@link KeySet#of(ArrowReader, String...)}. Closing
   * the reader releases it. Unlike Arrow's own reader, this one never misreads a sliced array.
   */
  public static ArrowReader reader(ArrowArrayStream input, BufferAllocator allocator) {
    return new ImportedStream(input, allocator);
  }
}
