package dev.sluice.pipeline;

import dev.sluice.formats.Format;
import dev.sluice.formats.ReadOptions;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Where a stage's rows come from. Stages with equal inputs can share one reading of it. */
public sealed interface Input {
  /** What the onboarding file calls it. */
  String name();

  /** Where it is, after {@code --map-path}. */
  String path();

  /**
   * A Delta table. A stage that reads one holds its rules applied to all of it.
   *
   * @param planned whether a selected flow writes it
   */
  record Table(String name, String path, boolean planned) implements Input {}

  /**
   * Files that arrive in a folder, or match a glob. A stage takes each in once.
   *
   * @param format null where each file's extension decides
   * @param nameFilter a glob for the files' own names
   * @param allowsOverwrites whether a file that has changed is taken in again
   */
  record Folder(
      String name,
      String path,
      @Nullable Format format,
      ReadOptions options,
      @Nullable String nameFilter,
      boolean allowsOverwrites,
      Columns columns)
      implements Input {}

  /**
   * How a folder's columns are found.
   *
   * @param declared from the DDL; empty if there is none
   * @param hints types for some columns, where there is no DDL
   * @param inferred whether other columns of text files get types, or are strings
   * @param rescued the name of the column for values that fit no other
   * @param fromMetadata the columns that the stage's select list makes from {@link #METADATA}
   */
  record Columns(
      List<Field> declared,
      List<Field> hints,
      boolean inferred,
      NewColumns newColumns,
      String rescued,
      List<String> fromMetadata) {
    /** The struct that describes a row's file. */
    public static final String METADATA = "_metadata";
  }

  /** What becomes of a column that the table does not have yet. */
  enum NewColumns {
    ADD,
    RESCUE,
    FAIL
  }
}
