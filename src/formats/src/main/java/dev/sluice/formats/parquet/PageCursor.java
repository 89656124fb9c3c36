package dev.sluice.formats.parquet;

import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.encoding.ByteStreamSplitDecoder;
import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.encoding.DeltaByteArrayDecoder;
import dev.hardwood.internal.encoding.DeltaLengthByteArrayDecoder;
import dev.hardwood.internal.encoding.PlainDecoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridDecoder;
import dev.hardwood.internal.encoding.ValueDecoder;
import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.reader.ParquetReadException;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.formats.parquet.ColumnPages.DataPage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a data page from its start, some entries at a time. DuckDB puts tens of millions into one
 * page, and Hardwood's page decoder would make arrays of them all.
 */
final class PageCursor {
  private static final int COUNTED_AT_ONCE = 1 << 12;

  private final ColumnSchema column;
  private final @Nullable RleBitPackingHybridDecoder repetitions;
  private final @Nullable RleBitPackingHybridDecoder definitions;
  private final ValueReader values;

  private interface ValueReader {
    Entries read(int count, int @Nullable [] definitions, int @Nullable [] repetitions);
  }

  /** The part of some bytes that is not yet handed out. */
  private static final class Region {
    final byte[] bytes;
    final int end;
    int start;

    Region(byte[] bytes, int start, int length) {
      this.bytes = bytes;
      this.start = Objects.checkFromIndexSize(start, length, bytes.length);
      this.end = start + length;
    }

    Region take(int length) {
      Objects.checkFromIndexSize(start, length, end);
      start += length;
      return new Region(bytes, start - length, length);
    }

    /** The bytes that a length in front of them counts. */
    Region takeCounted() {
      int at = take(Integer.BYTES).start;
      return take(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(at));
    }

    RleBitPackingHybridDecoder runs(int bitWidth) {
      return new RleBitPackingHybridDecoder(bytes, start, end - start, bitWidth);
    }

    @Nullable RleBitPackingHybridDecoder levels(int max) {
      return max == 0 ? null : runs(Integer.SIZE - Integer.numberOfLeadingZeros(max));
    }
  }

  /** False for the bit-packed levels of the earliest writers, whose pages are small. */
  static boolean canRead(PageHeader header, ColumnSchema column) {
    DataPageHeader v1 = header.dataPageHeader();
    return header.type() == PageType.DATA_PAGE_V2
        || ((column.maxRepetitionLevel() == 0 || v1.repetitionLevelEncoding() == Encoding.RLE)
            && (column.maxDefinitionLevel() == 0 || v1.definitionLevelEncoding() == Encoding.RLE));
  }

  /** Reads {@code bytes}, a copy of the page's, and keeps no reference to them. */
  PageCursor(
      DataPage page,
      ByteBuffer bytes,
      ColumnSchema column,
      Decompressor codec,
      @Nullable Dictionary dictionary) {
    this.column = column;
    PageHeader header = page.header();
    int storedSize = header.compressedPageSize();
    ByteBuffer stored = bytes.slice(bytes.limit() - storedSize, storedSize);
    if (header.crc() != null && header.crc() != checksum(stored.duplicate())) {
      throw new ParquetReadException("a page does not match its checksum");
    }
    Region repeated;
    Region defined;
    Region rest;
    if (header.type() == PageType.DATA_PAGE) {
      rest = inflate(codec, stored, header.uncompressedPageSize());
      repeated = column.maxRepetitionLevel() > 0 ? rest.takeCounted() : rest.take(0);
      defined = column.maxDefinitionLevel() > 0 ? rest.takeCounted() : rest.take(0);
    } else {
      DataPageHeaderV2 v2 = header.dataPageHeaderV2();
      repeated = copy(stored, v2.repetitionLevelsByteLength());
      defined = copy(stored, v2.definitionLevelsByteLength());
      rest =
          v2.isCompressed() && stored.hasRemaining()
              ? inflate(codec, stored.slice(), header.uncompressedPageSize() - stored.position())
              : copy(stored, stored.remaining());
    }
    repetitions = repeated.levels(column.maxRepetitionLevel());
    definitions = defined.levels(column.maxDefinitionLevel());
    values =
        switch (page.encoding()) {
          case PLAIN_DICTIONARY, RLE_DICTIONARY ->
              indices(rest, Objects.requireNonNull(dictionary), column);
          default -> typed(decoder(page.encoding(), rest, column, defined, page.size()), column);
        };
  }

  /** The next entries. */
  Entries next(int count) {
    int[] defined = read(definitions, count);
    boolean allPresent =
        defined == null || count(defined, count, column.maxDefinitionLevel()) == count;
    return values.read(count, allPresent ? null : defined, read(repetitions, count));
  }

  private static int @Nullable [] read(@Nullable RleBitPackingHybridDecoder levels, int count) {
    if (levels == null) {
      return null;
    }
    int[] read = new int[count];
    levels.readInts(read, 0, count);
    return read;
  }

  private static int count(int[] levels, int length, int level) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      count += levels[i] == level ? 1 : 0;
    }
    return count;
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  private static Region copy(ByteBuffer from, int length) {
    Objects.checkFromIndexSize(0, length, from.remaining());
    byte[] bytes = new byte[length];
    from.get(bytes);
    return new Region(bytes, 0, length);
  }

  /** A codec keeps its output for its thread's next page, so this page gets a thread of its own. */
  private static Region inflate(Decompressor codec, ByteBuffer stored, int length) {
    try {
      return CompletableFuture.supplyAsync(
              () -> new Region(codec.decompress(stored, length), 0, length),
              Thread.ofPlatform().name("sluice-inflate").daemon()::start)
          .join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case Error error -> throw error;
        case RuntimeException unchecked -> throw unchecked;
        case null, default -> throw e;
      }
    }
  }

  private static ValueReader indices(Region rest, Dictionary dictionary, ColumnSchema column) {
    int bitWidth = rest.start == rest.end ? 0 : rest.bytes[rest.take(1).start];
    RleBitPackingHybridDecoder runs = rest.runs(Objects.checkIndex(bitWidth, Integer.SIZE + 1));
    return (count, defined, repeated) ->
        Entries.of(
            dictionary.decodePage(runs, count, defined, repeated, column.maxDefinitionLevel()));
  }

  private static ValueDecoder decoder(
      Encoding encoding, Region rest, ColumnSchema column, Region defined, int size) {
    byte[] bytes = rest.bytes;
    ValueDecoder decoder =
        switch (encoding) {
          case PLAIN ->
              new PlainDecoder(bytes, rest.start, rest.end, column.type(), column.typeLength());
          case BYTE_STREAM_SPLIT ->
              new ByteStreamSplitDecoder(
                  bytes,
                  rest.start,
                  rest.end,
                  presentCount(defined, size, column),
                  column.type(),
                  column.typeLength());
          case DELTA_BINARY_PACKED -> new DeltaBinaryPackedDecoder(bytes, rest.start, rest.end);
          case DELTA_LENGTH_BYTE_ARRAY ->
              new DeltaLengthByteArrayDecoder(bytes, rest.start, rest.end);
          case DELTA_BYTE_ARRAY -> new DeltaByteArrayDecoder(bytes, rest.start, rest.end);
          case RLE -> booleans(rest.takeCounted().runs(1));
          default -> throw new ParquetReadException("values cannot be encoded as " + encoding);
        };
    if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY || encoding == Encoding.DELTA_BYTE_ARRAY) {
      decoder.initialize(presentCount(defined, size, column));
    }
    return decoder;
  }

  private static ValueDecoder booleans(RleBitPackingHybridDecoder runs) {
    return new ValueDecoder() {
      @Override
      public void readBooleans(boolean[] out, int[] defined, int maxDefinition) {
        runs.readBooleans(out, defined, maxDefinition);
      }
    };
  }

  private static int presentCount(Region defined, int size, ColumnSchema column) {
    RleBitPackingHybridDecoder levels = defined.levels(column.maxDefinitionLevel());
    if (levels == null) {
      return size;
    }
    int[] some = new int[COUNTED_AT_ONCE];
    int present = 0;
    for (int left = size; left > 0; left -= some.length) {
      int length = Math.min(left, some.length);
      levels.readInts(some, 0, length);
      present += count(some, length, column.maxDefinitionLevel());
    }
    return present;
  }

  private static ValueReader typed(ValueDecoder decoder, ColumnSchema column) {
    int max = column.maxDefinitionLevel();
    return (count, defined, repeated) -> {
      Object data =
          switch (column.type()) {
            case BOOLEAN -> fill(new boolean[count], decoder::readBooleans, defined, max);
            case INT32 -> fill(new int[count], decoder::readInts, defined, max);
            case INT64 -> fill(new long[count], decoder::readLongs, defined, max);
            case FLOAT -> fill(new float[count], decoder::readFloats, defined, max);
            case DOUBLE -> fill(new double[count], decoder::readDoubles, defined, max);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 ->
                fill(new byte[count][], decoder::readByteArrays, defined, max);
          };
      return new Entries(data, null, defined, repeated, max);
    };
  }

  private interface ArrayReader<T> {
    void read(T out, int @Nullable [] defined, int maxDefinition);
  }

  private static <T> Object fill(T out, ArrayReader<T> reader, int @Nullable [] defined, int max) {
    reader.read(out, defined, max);
    return Objects.requireNonNull(out);
  }
}
