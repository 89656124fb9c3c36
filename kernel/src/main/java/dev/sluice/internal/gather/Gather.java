package dev.sluice.internal.gather;

import dev.sluice.internal.Vectors;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Layouts;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * Copies picked rows into empty vectors of the same fields. If it fails, it leaves nothing
 * allocated.
 */
public final class Gather {
  private Gather() {}

  /**
   * Gathers each source into its target.
   *
   * @param dictionaries if given, the gathered indices are checked against them
   * @param targetDictionaries takes the values in use of those dictionaries, unless they are shared
   * @param share whether the output may retain the input's buffers
   */
  public static void into(
      List<FieldVector> targets,
      List<FieldVector> sources,
      @Nullable DictionaryProvider dictionaries,
      DictionaryProvider targetDictionaries,
      Picks picks,
      BufferAllocator allocator,
      Workers workers,
      boolean share) {
    try (Buffers buffers = new Buffers(allocator)) {
      UsedDictionaries used = new UsedDictionaries();
      Level level = new Level(picks, buffers, workers, share, used);
      List<Output> outputs = new ArrayList<>(sources.size());
      for (FieldVector source : sources) {
        Layouts.checkLength(source, picks.rowCount());
        outputs.add(
            level.add(
                dictionaries == null ? Layouts.stored(source) : Layouts.of(source, dictionaries)));
      }
      level.run();
      used.gather(workers, level::gatherChild)
          .forEach((id, values) -> values.loadInto(targetDictionaries.lookup(id).getVector()));
      for (int i = 0; i < targets.size(); i++) {
        outputs.get(i).loadInto(targets.get(i));
      }
    }
  }

  /** Makes {@code target} hold all of {@code source}, copying as little as it can. */
  public static void share(FieldVector target, FieldVector source, BufferAllocator allocator) {
    try (Buffers buffers = new Buffers(allocator)) {
      shared(source, buffers).loadInto(target);
    }
  }

  private static Output shared(FieldVector source, Buffers buffers) {
    Output output = new Output(source.getValueCount());
    boolean views = Vectors.storage(source) instanceof BaseVariableWidthViewVector;
    for (ArrowBuf buffer : source.getFieldBuffers()) {
      output.buffers.add(views ? buffers.shareWritten(buffer) : buffers.share(buffer));
    }
    source.getChildrenFromFields().forEach(child -> output.children.add(shared(child, buffers)));
    return output;
  }
}
