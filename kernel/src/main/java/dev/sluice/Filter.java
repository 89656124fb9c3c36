package dev.sluice;

import dev.sluice.internal.Fields;
import dev.sluice.internal.PlanningClock;
import dev.sluice.internal.Workers;
import dev.sluice.internal.simd.Simd;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Steps that narrow a batch one after another.
 *
 * {@snippet :
 * Filter filter = Filter.where("age > 18", "status = active");
 * try (Filtered result = filter.apply(batch, allocator)) {
 *   VectorSchemaRoot rows = result.rows();
 *   Waterfall waterfall = result.waterfall();
 * }
 * }
 *
 * <p>A filter is immutable and thread-safe. It never changes or closes its input. It runs on the
 * calling thread unless given more; an interrupted call throws {@link
 * java.util.concurrent.CancellationException} once all its workers have stopped.
 */
public final class Filter implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final Step[] steps;
  private final Settings settings;

  /** Spares a caller who never binds from planning every batch anew. */
  private transient volatile @Nullable BoundFilter lastBound;

  private Filter(Step[] steps, Settings settings) {
    this.steps = steps;
    this.settings = settings;
  }

  /** A filter of {@linkplain Step#where where steps}. */
  public static Filter where(String... conditions) {
    return of(Stream.of(conditions).map(Step::where).toList());
  }

  /** A filter of any steps, which run in this order. */
  public static Filter of(Step... steps) {
    return of(List.of(steps));
  }

  /** A filter of any steps, which run in this order. */
  public static Filter of(List<? extends Step> steps) {
    return new Filter(List.copyOf(steps).toArray(new Step[0]), Settings.DEFAULT);
  }

  /**
   * Whether this JVM runs the vector kernels, for which it needs {@code --add-modules
   * jdk.incubator.vector} and its optimising compiler. The scalar ones give the same results.
   */
  public static boolean isVectorized() {
    return Simd.ENABLED;
  }

  /** The steps, in order. */
  public List<Step> steps() {
    return List.of(steps);
  }

  /** Runs on up to this many threads, the calling one included. */
  public Filter withThreads(int threads) {
    return new Filter(
        steps, new Settings(settings.workers().withThreads(threads), settings.shareBuffers()));
  }

  /**
   * Runs on the calling thread and up to {@code threads - 1} tasks of an executor. A busy executor
   * delays nothing, as the caller does the work that it leaves. The executor is not serialised.
   */
  public Filter withExecutor(Executor executor, int threads) {
    return new Filter(steps, new Settings(new Workers(threads, executor), settings.shareBuffers()));
  }

  /**
   * Lets a result retain its input's buffers: whole dictionaries, the bytes behind views, and
   * slices where the kept rows are one run. Such a result survives closing the input, but not
   * refilling it in place, and may hold values that only removed rows had.
   */
  public Filter withSharedBuffers() {
    return new Filter(steps, new Settings(settings.workers(), true));
  }

  /**
   * Checks and plans the steps for a schema, once. A step that asks for the current time gets that
   * of this call.
   *
   * @throws InvalidStepException if a step cannot run on it
   */
  public BoundFilter bind(Schema schema) {
    return bind(schema, null);
  }

  /**
   * As {@link #bind(Schema)}, where steps test dictionary-encoded columns. Only the dictionaries'
   * types are read.
   */
  public BoundFilter bind(Schema schema, @Nullable DictionaryProvider dictionaries) {
    return new BoundFilter(steps(), Fields.decoded(schema, dictionaries), settings);
  }

  private BoundFilter boundFor(VectorSchemaRoot batch, @Nullable DictionaryProvider dictionaries) {
    Schema decoded = Fields.decoded(batch.getSchema(), dictionaries);
    BoundFilter bound = lastBound;
    if (bound == null || !bound.isFor(decoded)) {
      AtomicBoolean holdsTime = new AtomicBoolean();
      bound = PlanningClock.watch(holdsTime, () -> new BoundFilter(steps(), decoded, settings));
      lastBound = holdsTime.get() ? null : bound;
    }
    return bound;
  }

  boolean sharesBuffers() {
    return settings.shareBuffers();
  }

  /** Selects rows and gathers them into a new batch, which the caller closes. */
  public Filtered apply(VectorSchemaRoot batch, BufferAllocator allocator) {
    return apply(batch, null, allocator);
  }

  /** As {@link #apply(VectorSchemaRoot, BufferAllocator)}, with the batch's dictionaries. */
  public Filtered apply(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    return boundFor(batch, dictionaries).apply(batch, dictionaries, allocator);
  }

  /**
   * As {@link #apply(VectorSchemaRoot, DictionaryProvider, BufferAllocator)}, for a result that has
   * only the named columns, in this order. The steps may read any.
   */
  public Filtered apply(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      List<String> columns,
      BufferAllocator allocator) {
    return boundFor(batch, dictionaries).apply(batch, dictionaries, columns, allocator);
  }

  /** Finds the rows to keep, and copies nothing. */
  public Selection select(VectorSchemaRoot batch) {
    return select(batch, null, null);
  }

  /** As {@link #select(VectorSchemaRoot)}, with the batch's dictionaries. */
  public Selection select(VectorSchemaRoot batch, @Nullable DictionaryProvider dictionaries) {
    return select(batch, dictionaries, null);
  }

  /** As {@link #select(VectorSchemaRoot)}, among the rows of {@code start} only. */
  public Selection select(VectorSchemaRoot batch, Selection start) {
    return select(batch, null, start);
  }

  /**
   * As {@link #select(VectorSchemaRoot)}, with the batch's dictionaries and a starting selection.
   */
  public Selection select(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      @Nullable Selection start) {
    return boundFor(batch, dictionaries).select(batch, dictionaries, start);
  }

  /** Filters a reader batch by batch. Closing the result leaves the source open. */
  public FilteredReader stream(ArrowReader source, BufferAllocator allocator) {
    return new FilteredReader(this, source, false, allocator);
  }

  @Override
  public String toString() {
    return "Filter" + Stream.of(steps).map(Step::expression).toList();
  }
}
