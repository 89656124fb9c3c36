package dev.sluice.formats;

import dev.sluice.formats.csv.CsvSink;
import dev.sluice.formats.csv.CsvSource;
import dev.sluice.formats.ipc.Compression;
import dev.sluice.formats.ipc.IpcSink;
import dev.sluice.formats.ipc.IpcSource;
import dev.sluice.formats.json.JsonSink;
import dev.sluice.formats.json.JsonSource;
import dev.sluice.formats.parquet.ParquetSink;
import dev.sluice.formats.parquet.ParquetSource;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.internal.Spelling;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/** The file formats. A format's libraries are loaded only when it is used. */
public enum Format {
  CSV("csv"),
  TSV("tsv"),
  /** One array of objects. */
  JSON("json"),
  /** One object on each line. */
  JSONL("jsonl ndjson"),
  PARQUET("parquet"),
  /** The Arrow IPC file format. */
  ARROW("arrow feather"),
  /** The Arrow IPC stream format. */
  ARROWS("arrows");

  private static final String GZIP_SUFFIX = ".gz";
  private static final Set<String> COMPRESSIONS =
      Set.of("gz gzip tgz bgz zst zstd bz2 xz lzma lz lz4 lzo br z zip 7z deflate".split(" "));

  private final String extensions;

  Format(String extensions) {
    this.extensions = extensions;
  }

  /** The format that a path's extension names, in any letter case. Text may also end in .gz. */
  public static Optional<Format> ofPath(String path) {
    boolean zipped = isGzip(path);
    String name = zipped ? path.substring(0, path.length() - GZIP_SUFFIX.length()) : path;
    int dot = name.lastIndexOf('.');
    Optional<Format> format = dot < 0 ? Optional.empty() : find(name.substring(dot + 1));
    return zipped ? format.filter(Format::isText) : format;
  }

  /** The format with a name, which is any of its extensions. */
  public static Format named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "unknown format " + Spelling.quote(name) + "; the formats are " + names()));
  }

  private static Optional<Format> find(String extension) {
    for (Format format : values()) {
      if (List.of(format.extensions.split(" ")).contains(extension.toLowerCase(Locale.ROOT))) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /** The format of a path, or an error that names the command's option and all that it takes. */
  static Format require(String path, String option) {
    return ofPath(path)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the extension of "
                        + path
                        + " names no format; give one with "
                        + option
                        + ": "
                        + names()
                        + ", delta"));
  }

  private static String names() {
    List<String> names = new ArrayList<>();
    for (Format format : values()) {
      names.add(format.name().toLowerCase(Locale.ROOT));
    }
    return String.join(", ", names);
  }

  /**
   * Refuses to write under a name that promises a compression which the content would lack.
   *
   * @param gzips whether the writer heeds .gz
   */
  public static void checkCompression(String path, boolean gzips) {
    if (unpacked(path).isPresent() && !(gzips && isGzip(path))) {
      throw new InvalidOptionException(
          path
              + " would not be compressed as its name says; "
              + (gzips ? "end it in .gz, or " : "")
              + "write to standard output and pipe that to the compressor");
    }
  }

  /** A path without its extension, if that names any compression. */
  public static Optional<String> unpacked(String path) {
    int dot = path.lastIndexOf('.');
    return dot >= 0 && COMPRESSIONS.contains(path.substring(dot + 1).toLowerCase(Locale.ROOT))
        ? Optional.of(path.substring(0, dot))
        : Optional.empty();
  }

  static boolean isGzip(String path) {
    return path.toLowerCase(Locale.ROOT).endsWith(GZIP_SUFFIX);
  }

  /** Whether files are text, whose types follow from their values. */
  public boolean isText() {
    return isDelimited() || isJson();
  }

  /** Whether files are JSON objects. */
  public boolean isJson() {
    return this == JSON || this == JSONL;
  }

  /** Whether files are cells between separators. */
  public boolean isDelimited() {
    return this == CSV || this == TSV;
  }

  /** Opens one file. The source takes it over. */
  public Source open(InputFile file, ReadOptions options, BufferAllocator allocator)
      throws IOException {
    return switch (this) {
      case CSV -> new CsvSource(file, options, ',', allocator);
      case TSV -> new CsvSource(file, options, '\t', allocator);
      case JSON, JSONL -> new JsonSource(file, options, allocator);
      case PARQUET -> new ParquetSource(file, allocator);
      case ARROW, ARROWS -> new IpcSource(file, allocator);
    };
  }

  /**
   * Starts writing to a channel, which the sink does not close.
   *
   * @throws InvalidOptionException if the format cannot hold one of the schema's types
   */
  public Sink create(
      WritableByteChannel channel,
      Schema schema,
      DictionaryProvider dictionaries,
      TextStyle style,
      BufferAllocator allocator)
      throws IOException {
    return switch (this) {
      case CSV -> new CsvSink(channel, schema, style);
      case TSV -> new CsvSink(channel, schema, new TextStyle('\t', style.header()));
      case JSON -> new JsonSink(channel, schema, JsonSink.Form.ARRAY);
      case JSONL -> new JsonSink(channel, schema, JsonSink.Form.LINES);
      case PARQUET -> new ParquetSink(channel, schema, dictionaries);
      case ARROW, ARROWS -> {
        IpcSink.Form form = this == ARROW ? IpcSink.Form.FILE : IpcSink.Form.STREAM;
        yield new IpcSink(channel, schema, dictionaries, form, Compression.NONE, allocator);
      }
    };
  }
}
