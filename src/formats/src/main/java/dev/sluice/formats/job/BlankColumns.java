package dev.sluice.formats.job;

import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.ForwardingChunk;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A CSV column without a value is called text, but could be of any type. Where a step cannot take
 * it as text, steps see it as NULLs, so that a file with only a header fails no filter.
 */
final class BlankColumns {
  private final Source source;
  private final BitSet asNulls = new BitSet();

  BlankColumns(Source source, Filter filter) {
    this.source = source;
    IntStream.range(0, source.schema().getFields().size())
        .filter(source::isBlank)
        .forEach(asNulls::set);
    if (asNulls.isEmpty()) {
      return;
    }
    BitSet asText = new BitSet();
    List<Step> invalid = new ArrayList<>();
    for (Step step : filter.steps()) {
      columns(step, source.schema())
          .ifPresentOrElse(columns -> columns.forEach(asText::set), () -> invalid.add(step));
    }
    boolean helps = false;
    for (Step step : invalid) {
      Optional<List<Integer>> columns = columns(step, schema());
      columns.orElse(List.of()).forEach(asText::clear);
      helps |= columns.isPresent();
    }
    asNulls.andNot(helps ? asText : asNulls);
  }

  /** The columns that a step reads, if it is valid. */
  private Optional<List<Integer>> columns(Step step, Schema schema) {
    try {
      return Optional.of(Filter.of(step.strict()).bind(schema, source.dictionaries()).columns());
    } catch (InvalidStepException e) {
      return Optional.empty();
    }
  }

  /** The source's schema as the steps see it. */
  Schema schema() {
    List<Field> fields = new ArrayList<>(source.schema().getFields());
    asNulls.stream()
        .forEach(
            i -> fields.set(i, Field.nullable(fields.get(i).getName(), ArrowType.Null.INSTANCE)));
    return new Schema(fields, source.schema().getCustomMetadata());
  }

  /** A pass whose chunks {@linkplain Chunk#read read} in {@link #schema}. */
  Scan scan(boolean last) throws IOException {
    return asNulls.isEmpty() ? source.scan(last) : source.scan(last).wrapping(WithNulls::new);
  }

  private final class WithNulls extends ForwardingChunk<Chunk> {
    WithNulls(Chunk chunk) {
      super(chunk);
    }

    @Override
    public Batch read(List<Integer> columns) throws IOException {
      Batch read = chunk.read(columns);
      List<FieldVector> vectors = new ArrayList<>(read.rows().getFieldVectors());
      for (int i = 0; i < vectors.size(); i++) {
        if (asNulls.get(columns.get(i))) {
          vectors.set(i, new NullVector(vectors.get(i).getName(), read.rowCount()));
        }
      }
      List<Field> fields = vectors.stream().map(FieldVector::getField).toList();
      return new Batch(
          new VectorSchemaRoot(fields, vectors, read.rowCount()), read.dictionaries(), read::close);
    }

    @Override
    public Chunk part(int index, int count) {
      return new WithNulls(chunk.part(index, count));
    }

    @Override
    public Batch take(Selection rows, List<Integer> columns) throws IOException {
      return chunk.take(rows, columns);
    }

    @Override
    public Batch takeAsJson(Selection rows, List<Integer> columns) throws IOException {
      return chunk.takeAsJson(rows, columns);
    }

    @Override
    public Batch takeAsTyped(Selection rows, List<Integer> columns) throws IOException {
      return chunk.takeAsTyped(rows, columns);
    }
  }
}
