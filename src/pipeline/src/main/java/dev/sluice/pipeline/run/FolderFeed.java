package dev.sluice.pipeline.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DisplayText;
import dev.sluice.delta.Reshaper;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.input.Partitions;
import dev.sluice.formats.input.Widening;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.internal.Fields;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A folder's files as input. It reads every column, as any may need rescuing. */
final class FolderFeed implements Feed {
  private final String root;
  private final FileSources sources;
  private final ZoneId zone;
  private final BufferAllocator allocator;
  private final Reshaper reshaper;
  private final Schema schema;
  private final int rescuedColumn;

  /** The columns whose types the user chose, and with them any rounding. */
  private final Set<String> chosenTypes;

  private final Map<SourceFile, Integer> columnCounts = new ConcurrentHashMap<>();

  FolderFeed(
      Reading.OfFolder reading, FileSources sources, ZoneId zone, BufferAllocator allocator) {
    root = reading.root();
    this.sources = sources;
    this.zone = zone;
    this.allocator = allocator;
    reshaper = new Reshaper(allocator);
    schema = reading.schema();
    rescuedColumn = reading.columns().size();
    Input.Columns rules = reading.folder().columns();
    chosenTypes =
        Stream.concat(rules.declared().stream(), rules.hints().stream())
            .map(field -> FolderSchema.fold(field.getName()))
            .collect(Collectors.toSet());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Source open(SourceFile file) throws IOException {
    Source source = sources.open(file);
    columnCounts.put(file, source.schema().getFields().size());
    return source;
  }

  @Override
  public Optional<InputFile> assume(SourceFile file) throws IOException {
    return sources.contents().assume(file);
  }

  @Override
  public Batch read(SourceFile file, Chunk chunk, List<Integer> columns) throws IOException {
    int count = Objects.requireNonNull(columnCounts.get(file));
    try (Batch raw = chunk.read(IntStream.range(0, count).boxed().toList())) {
      Conversion conversion = new Conversion(file, raw);
      Batch all = Batch.build(raw.rowCount(), schema.getFields().size(), conversion::column);
      return new Batch(Views.of(all.rows(), columns), all.dictionaries(), all.release());
    }
  }

  /** One batch on its way from the file's columns to the feed's, which are asked for in order. */
  private final class Conversion {
    private final SourceFile file;
    private final Batch raw;
    private final Rescue rescue;
    private final Map<String, FieldVector> unclaimed = new HashMap<>();
    private final Map<String, String> folders = new HashMap<>();

    Conversion(SourceFile file, Batch raw) {
      this.file = file;
      this.raw = raw;
      rescue = new Rescue(raw);
      for (FieldVector vector : raw.rows().getFieldVectors()) {
        // A record may spell a key in another letter case, and that must not hide the usual one.
        FieldVector twin = unclaimed.putIfAbsent(FolderSchema.fold(vector.getName()), vector);
        if (twin != null) {
          boolean isExact =
              schema.getFields().stream().anyMatch(f -> f.getName().equals(vector.getName()));
          if (isExact) {
            unclaimed.put(FolderSchema.fold(vector.getName()), vector);
          }
          rescue.addAll(isExact ? twin : vector, false);
        }
      }
      Partitions.of(file.path())
          .forEach((name, value) -> folders.put(FolderSchema.fold(name), value));
    }

    FieldVector column(int index) {
      Field field = schema.getFields().get(index);
      if (index >= rescuedColumn) {
        return index == rescuedColumn ? rescued(field) : metadata(field);
      }
      FieldVector own = unclaimed.remove(FolderSchema.fold(field.getName()));
      if (own != null) {
        return convert(own, field);
      }
      String value = folders.get(FolderSchema.fold(field.getName()));
      if (value == null || value.isEmpty() || value.equals(Partitions.NULL_FOLDER)) {
        return reshaper.constant(field, null, raw.rowCount());
      }
      try (VarCharVector text = text(field.getName(), raw.rowCount(), _ -> value)) {
        return cast(text, field);
      }
    }

    private FieldVector convert(FieldVector own, Field field) {
      Field values = Fields.decoded(own.getField(), raw.dictionaries());
      Field stored = FolderSchema.storable(values);
      boolean becomesText = stored.getType() instanceof ArrowType.Utf8 && !isText(values.getType());
      if (Widening.isSame(stored, field) && !becomesText) {
        return reshaper.convert(own, raw.dictionaries(), field);
      }
      if (own instanceof VarCharVector text) {
        return cast(text, field);
      }
      if (holdsBinary(stored)) {
        // Its text is hexadecimal, which no cast would turn back.
        rescue.addAll(own, false);
        return reshaper.constant(field, null, raw.rowCount());
      }
      // By way of text, 1.5 is rescued from an INT column, where a cast would cut it to 1.
      DisplayText display = DisplayText.of(own, raw.dictionaries());
      try (VarCharVector text = text(own.getName(), raw.rowCount(), display::get)) {
        return cast(text, field);
      }
    }

    private FieldVector cast(VarCharVector text, Field field) {
      boolean exact = !chosenTypes.contains(FolderSchema.fold(field.getName()));
      TextCasts casts = new TextCasts(zone, allocator, exact);
      FieldVector cast = casts.cast(text, field);
      rescue.add(text, casts.misfits());
      return cast;
    }

    private FieldVector rescued(Field field) {
      for (FieldVector vector : raw.rows().getFieldVectors()) {
        String name = FolderSchema.fold(vector.getName());
        if (vector.equals(unclaimed.get(name))) {
          rescue.addAll(
              vector, name.equals(ReadOptions.RESCUED) || name.equalsIgnoreCase(field.getName()));
        }
      }
      return text(field.getName(), raw.rowCount(), rescue::json);
    }

    private FieldVector metadata(Field field) {
      String path = root + file.path();
      String json =
          TextCasts.JSON
              .createObjectNode()
              .put("file_path", path)
              .put("file_name", path.substring(path.lastIndexOf('/') + 1))
              .put("file_size", file.size())
              .put("file_block_start", 0)
              .put("file_block_length", file.size())
              .put("file_modification_time", Instant.ofEpochMilli(file.modified()).toString())
              .toString();
      try (VarCharVector text = text(field.getName(), 1, _ -> json);
          FieldVector value = new TextCasts(zone, allocator).cast(text, field)) {
        return reshaper.repeat(value, raw.rowCount());
      }
    }
  }

  private VarCharVector text(String name, int rowCount, IntFunction<@Nullable String> cell) {
    VarCharVector text = new VarCharVector(name, allocator);
    try {
      text.allocateNew(Math.max(1, rowCount));
      for (int row = 0; row < rowCount; row++) {
        String value = cell.apply(row);
        if (value != null) {
          text.setSafe(row, value.getBytes(UTF_8));
        }
      }
      text.setValueCount(rowCount);
      return text;
    } catch (RuntimeException | Error e) {
      text.close();
      throw e;
    }
  }

  private static boolean isText(ArrowType type) {
    return switch (type.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View, Null -> true;
      default -> false;
    };
  }

  private static boolean holdsBinary(Field field) {
    return field.getType() instanceof ArrowType.Binary
        || field.getChildren().stream().anyMatch(FolderFeed::holdsBinary);
  }
}
