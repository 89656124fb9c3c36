package dev.sluice.bench.data;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The tables at one scale, each an Arrow IPC file of one batch that is generated on first use.
 *
 * @param scale the share of each table's full number of rows
 */
public record DataFolder(String parent, double scale) implements Serializable {

  /** The folder of this scale's tables and results. */
  public Path path() {
    return Path.of(parent, "scale-" + scale);
  }

  /** Where a table is stored, or will be. */
  public Path location(String table) {
    return path().resolve(table + ".arrow");
  }

  /** A table's file, generated if need be. */
  public Path file(String table) {
    Path file = location(table);
    if (!Files.exists(file)) {
      System.err.println("Generating " + file);
      try {
        generate(table, file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return file;
  }

  /** Deletes a table's file, if there is one. */
  public void forget(String table) throws IOException {
    Files.deleteIfExists(location(table));
  }

  public Table load(String table, BufferAllocator allocator) {
    return Table.load(file(table), allocator);
  }

  /** A table's columns, with each dictionary column shown as its indices. */
  public Schema schema(String table) {
    try (var allocator = new RootAllocator();
        var reader = new ArrowFileReader(FileChannel.open(file(table)), allocator)) {
      return reader.getVectorSchemaRoot().getSchema();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The table that the peers load in this one's place. None of them filters Arrow's views, large
   * text or runs as they are, so each takes the same rows in the layout that it has for plain text.
   */
  public static String forPeers(String table) {
    return table.replaceFirst("-(view|large|runs)$", "");
  }

  private void generate(String table, Path file) throws IOException {
    Path partial = Files.createTempFile(Files.createDirectories(path()), table, ".partial");
    try (var allocator = new RootAllocator();
        var builder = new Tables(scale, allocator).build(table)) {
      VectorSchemaRoot rows = builder.rows();
      try (var writer =
          new ArrowFileWriter(rows, builder.dictionaries(), FileChannel.open(partial, WRITE))) {
        writer.writeBatch();
      }
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
