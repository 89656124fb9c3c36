package dev.sluice.pipeline.run;

import dev.sluice.delta.DataFile;
import dev.sluice.delta.TableLayout;
import dev.sluice.formats.Format;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.sql.SparkSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** How the files of an input become rows under one schema. */
public sealed interface Reading {
  /** The columns. */
  Schema schema();

  /** A file's whole path. */
  String locate(SourceFile file);

  /** Whether a file may be read in {@linkplain Piece pieces}. */
  boolean splits(SourceFile file);

  /** The same, without what it knows of any other files. */
  Reading of(List<SourceFile> files);

  /** One version of a Delta table. */
  record OfTable(TableLayout layout, Map<SourceFile, DataFile> files) implements Reading {

    @Override
    public Reading of(List<SourceFile> some) {
      return new OfTable(layout, some.stream().collect(Collectors.toMap(file -> file, files::get)));
    }

    @Override
    public Schema schema() {
      return layout.schema();
    }

    @Override
    public String locate(SourceFile file) {
      return Objects.requireNonNull(files.get(file)).locate(layout.path());
    }

    @Override
    public boolean splits(SourceFile file) {
      return true;
    }
  }

  /**
   * A folder: the files' values under given columns, then the column of rescued values, then {@code
   * _metadata} if it is wanted.
   *
   * @param root what the files' paths are relative to
   */
  record OfFolder(Input.Folder folder, String root, List<Field> columns) implements Reading {
    private static final String METADATA_TYPE =
        " STRUCT<file_path: STRING, file_name: STRING, file_size: BIGINT, file_block_start: BIGINT,"
            + " file_block_length: BIGINT, file_modification_time: TIMESTAMP>";

    @Override
    public Reading of(List<SourceFile> files) {
      return this;
    }

    @Override
    public Schema schema() {
      List<Field> fields = new ArrayList<>(columns);
      fields.add(FolderSchema.text(folder.columns().rescued()));
      if (!folder.columns().fromMetadata().isEmpty()) {
        fields.addAll(SparkSql.schema(Input.Columns.METADATA + METADATA_TYPE).getFields());
      }
      return new Schema(fields);
    }

    @Override
    public String locate(SourceFile file) {
      return root + file.path();
    }

    /** Where a record of text starts, and on which line, shows only from the file's start. */
    @Override
    public boolean splits(SourceFile file) {
      return FileSources.format(folder, file) == Format.PARQUET;
    }
  }
}
