package dev.sluice.formats.parquet;

import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.reader.ParquetReadException;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.formats.parquet.Entries.Range;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one leaf column in one row group, which any thread may decode.
 *
 * <p>Hardwood's public column reader decodes every page, on threads of its own. Its page decoder,
 * used here, runs on the caller's thread and lets us pass over the pages that hold no kept row.
 */
final class ColumnPages {
  /** Only its codecs are used, so its pool never starts a thread. */
  private static final HardwoodContextImpl CODECS = HardwoodContextImpl.create(1);

  /** Dictionary entries up to this length take no more than a chunk's size allows for. */
  private static final int SHORT_ENTRY_BYTES = 32;

  /** Holds a dictionary page's header, which old versions of parquet-mr left out of the length. */
  static final int HEADER_BYTES = 100;

  private final Mapping file;
  private final ColumnSchema column;
  private final ColumnMetaData metadata;
  private final PageDecoder decoder;
  private final List<DataPage> pages = new ArrayList<>();
  private @Nullable Dictionary dictionary;
  private final boolean hasLongEntries;

  /** A page of {@code size} entries, whose bytes include its header. */
  record DataPage(PageHeader header, ByteBuffer bytes, int size) {
    Encoding encoding() {
      return header.type() == PageType.DATA_PAGE
          ? header.dataPageHeader().encoding()
          : header.dataPageHeaderV2().encoding();
    }
  }

  ColumnPages(Mapping file, ColumnSchema column, ColumnChunk chunk, long rowCount) {
    chunk.requireSameFile();
    this.file = file;
    this.column = column;
    this.metadata = chunk.metaData();
    this.decoder = new PageDecoder(metadata, column, CODECS.decompressorFactory(), false);
    boolean inList = column.maxRepetitionLevel() > 0;
    require(metadata.type() == column.type(), "its type differs from the schema's");
    require(inList || metadata.numValues() == rowCount, "it has the wrong number of values");
    listPages(bytesOf(file, chunk));
    this.hasLongEntries = dictionary instanceof ByteArrayDictionary bytes && hasLongEntries(bytes);
  }

  private static boolean hasLongEntries(ByteArrayDictionary dictionary) {
    int[] starts = dictionary.entryOffsets();
    for (int i = 0; i < dictionary.size(); i++) {
      if (starts[i + 1] - starts[i] > SHORT_ENTRY_BYTES) {
        return true;
      }
    }
    return false;
  }

  ColumnSchema column() {
    return column;
  }

  List<DataPage> dataPages() {
    return pages;
  }

  Entries decode(DataPage page) {
    return Entries.of(decoder.decodePage(readOut(page.bytes), dictionary));
  }

  PageCursor open(DataPage page) {
    Decompressor codec = CODECS.decompressorFactory().getDecompressor(metadata.codec());
    return new PageCursor(page, readOut(page.bytes), column, codec, dictionary);
  }

  private ByteBuffer readOut(ByteBuffer page) {
    try {
      return file.readOut(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How many bytes some entries gain when long values take the place of their indices. */
  long expansion(Range range) {
    return hasLongEntries ? range.dictionaryBytes() : 0;
  }

  /** Reads the page headers. Sizes are held against the footer before anything is allocated. */
  private void listPages(MemorySegment chunk) {
    long offset = 0;
    long values = 0;
    while (values < metadata.numValues()) {
      ByteBuffer rest = from(chunk, offset);
      ThriftCompactReader reader = new ThriftCompactReader(rest, 0);
      PageHeader header = PageHeaderReader.read(reader);
      long length = (long) reader.getBytesRead() + header.compressedPageSize();
      require(length <= rest.capacity(), "a page runs past the end of the file");
      require(
          header.uncompressedPageSize()
              <= Math.max(metadata.totalUncompressedSize(), header.compressedPageSize()),
          "a page is larger than its column");
      ByteBuffer bytes = rest.slice(0, (int) length);
      int size =
          switch (header.type()) {
            case DATA_PAGE -> header.dataPageHeader().numValues();
            case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
            case DICTIONARY_PAGE -> {
              require(
                  dictionary == null
                      && header.dictionaryPageHeader().numValues() <= header.uncompressedPageSize(),
                  "its dictionary is damaged");
              dictionary = DictionaryParser.parse(readOut(bytes), column, metadata, CODECS);
              yield 0;
            }
            default -> 0;
          };
      require(size >= 0 && size <= metadata.numValues() - values, "a page has too many values");
      if (size > 0) {
        pages.add(new DataPage(header, bytes, size));
      }
      values += size;
      offset += length;
    }
  }

  /** Where it is free, the rest of the file, as some writers understate a column's length. */
  private static MemorySegment bytesOf(Mapping file, ColumnChunk chunk) {
    return slice(file, chunk.chunkStartOffset(), file.isLocal() ? file.size() : lengthOf(chunk));
  }

  /** How much of a remote file is fetched for a column. */
  static long lengthOf(ColumnChunk chunk) {
    return chunk.metaData().totalCompressedSize() + HEADER_BYTES;
  }

  /** The header of a column's first page, if that is a dictionary page. Any other may be cut. */
  static PageHeader firstHeader(Mapping file, ColumnChunk chunk) {
    ByteBuffer start = slice(file, chunk.chunkStartOffset(), HEADER_BYTES).asByteBuffer();
    return PageHeaderReader.read(new ThriftCompactReader(start, 0));
  }

  private static MemorySegment slice(Mapping file, long start, long maxLength) {
    require(start > 0 && start < file.size(), "a page lies outside the file");
    try {
      return file.slice(start, Math.min(maxLength, file.size() - start));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As much from a page's start as a buffer holds. */
  private static ByteBuffer from(MemorySegment chunk, long offset) {
    require(offset < chunk.byteSize(), "a page lies outside the file");
    return chunk
        .asSlice(offset, Math.min(chunk.byteSize() - offset, Integer.MAX_VALUE - 8))
        .asByteBuffer();
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParquetReadException(otherwise);
    }
  }
}
