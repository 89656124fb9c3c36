package dev.sluice;

import dev.sluice.internal.Workers;
import dev.sluice.internal.gather.Gather;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * How a filter runs, as opposed to what it keeps.
 *
 * @param shareBuffers whether a result may retain buffers of its input
 */
record Settings(Workers workers, boolean shareBuffers) implements Serializable {
  static final Settings DEFAULT = new Settings(Workers.CALLER, false);

  Gather gather(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    return new Gather(batch, dictionaries, allocator, workers, shareBuffers);
  }
}
