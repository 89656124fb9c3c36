package dev.sluice.formats.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.reader.ParquetReadException;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.formats.parquet.Entries.Range;
import dev.sluice.formats.storage.Mapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one leaf column in one row group, shared by the threads that read its rows.
 *
 * <p>Hardwood's public column reader decodes every page, on threads of its own. Its page decoder,
 * used here, runs on the caller's thread and lets us pass over the pages that hold no kept row.
 */
final class ColumnPages {
  /** Only its codecs are used, so its pool never starts a thread. */
  private static final HardwoodContextImpl CODECS = HardwoodContextImpl.create(1);

  /** Enough for the pages at which neighbouring chunks meet, while those chunks are in work. */
  private static final int SHARED_PAGES = 4;

  /** Holds a dictionary page's header, which old versions of parquet-mr left out of the length. */
  static final int HEADER_BYTES = 100;

  private final ColumnSchema column;
  private final ColumnMetaData metadata;
  private final PageDecoder decoder;
  private final List<DataPage> pages = new ArrayList<>();
  private final Deque<DataPage> shared = new ArrayDeque<>();
  private @Nullable Dictionary dictionary;

  /** Set for a column inside a list: its pages need not start at a row, so all are decoded. */
  private final @Nullable Repeated repeated;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Repeated(Entries values, int[] rowStarts) {}

  private static final class DataPage {
    final ByteBuffer bytes;
    final long first;
    final long end;
    volatile @Nullable Entries decoded;

    DataPage(ByteBuffer bytes, long first, int size) {
      this.bytes = bytes;
      this.first = first;
      this.end = first + size;
    }
  }

  ColumnPages(Mapping file, ColumnSchema column, ColumnChunk chunk, long rowCount) {
    chunk.requireSameFile();
    this.column = column;
    this.metadata = chunk.metaData();
    this.decoder = new PageDecoder(metadata, column, CODECS.decompressorFactory(), false);
    boolean inList = column.maxRepetitionLevel() > 0;
    require(metadata.type() == column.type(), "its type differs from the schema's");
    require(inList || metadata.numValues() == rowCount, "it has the wrong number of values");
    listPages(bytesOf(file, chunk));
    this.repeated = inList ? decodeAll(rowCount) : null;
  }

  /** The entries of the rows from {@code from} up to {@code to}; at least one row. */
  Entries read(long from, long to) {
    if (repeated != null) {
      int[] starts = repeated.rowStarts;
      return Entries.join(
          List.of(new Range(repeated.values, starts[(int) from], starts[(int) to])));
    }
    List<Range> ranges = new ArrayList<>();
    for (DataPage page : pagesOf(from, to)) {
      int start = (int) (Math.max(from, page.first) - page.first);
      int end = (int) (Math.min(to, page.end) - page.first);
      ranges.add(new Range(decode(page, from, to), start, end));
    }
    return Entries.join(ranges);
  }

  /** The entries of some of those rows, counted from {@code from}; at least one, ascending. */
  Entries read(long from, long to, int[] rows) {
    if (repeated != null) {
      return read(from, to).takeRows(rows);
    }
    List<Range> ranges = new ArrayList<>();
    int next = 0;
    for (DataPage page : pagesOf(from, to)) {
      int found =
          Arrays.binarySearch(rows, next, rows.length, (int) (Math.min(to, page.end) - from));
      int end = found < 0 ? -found - 1 : found;
      if (end > next) {
        int[] positions = shifted(rows, next, end, (int) (from - page.first));
        ranges.add(new Range(decode(page, from, to).take(positions)));
      }
      next = end;
    }
    return Entries.join(ranges);
  }

  private static int[] shifted(int[] rows, int from, int to, int shift) {
    int[] positions = new int[to - from];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = rows[from + i] + shift;
    }
    return positions;
  }

  private List<DataPage> pagesOf(long from, long to) {
    int first = 0;
    while (pages.get(first).end <= from) {
      first++;
    }
    int last = first;
    while (pages.get(last).end < to) {
      last++;
    }
    return pages.subList(first, last + 1);
  }

  /** Decodes a page, and keeps it for a while if it also holds rows of other chunks. */
  private Entries decode(DataPage page, long from, long to) {
    if (page.first >= from && page.end <= to) {
      return decode(page);
    }
    synchronized (page) {
      Entries values = page.decoded;
      if (values == null) {
        values = decode(page);
        page.decoded = values;
        synchronized (shared) {
          shared.addLast(page);
          if (shared.size() > SHARED_PAGES) {
            shared.removeFirst().decoded = null;
          }
        }
      }
      return values;
    }
  }

  private Entries decode(DataPage page) {
    return Entries.of(decoder.decodePage(page.bytes.duplicate(), dictionary));
  }

  private Repeated decodeAll(long rowCount) {
    List<Range> ranges = new ArrayList<>();
    for (DataPage page : pages) {
      ranges.add(new Range(decode(page)));
    }
    require(!ranges.isEmpty(), "it has no values");
    Entries all = Entries.join(ranges);
    int[] starts = all.rowStarts();
    require(starts[0] == 0 && starts.length - 1 == rowCount, "it has the wrong number of rows");
    return new Repeated(all, starts);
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
              dictionary = DictionaryParser.parse(bytes, column, metadata, CODECS);
              yield 0;
            }
            default -> 0;
          };
      require(size >= 0 && size <= metadata.numValues() - values, "a page has too many values");
      if (size > 0) {
        pages.add(new DataPage(bytes, values, size));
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

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParquetReadException(otherwise);
    }
  }
}
