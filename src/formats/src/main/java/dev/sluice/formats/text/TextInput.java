package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.StorageException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A text file's content as UTF-8: unzipped, and without its byte-order mark. */
public final class TextInput extends InputStream {
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};
  private static final int BUFFER_SIZE = 1 << 16;

  private final String name;
  private final BoundedInputStream stored;
  private InputStream content;
  private Charset charset = UTF_8;
  private boolean zipped;

  private TextInput(String name, InputStream stream) throws IOException {
    this.name = name;
    this.stored = BoundedInputStream.builder().setInputStream(stream).get();
    this.content = stored;
  }

  /**
   * Opens a file.
   *
   * @param encoding of a file without a byte-order mark; UTF-8 if null
   * @param last whether the file will not be read again
   */
  public static TextInput open(InputFile file, @Nullable Charset encoding, boolean last)
      throws IOException {
    TextInput input = new TextInput(file.name(), last ? file.lastStream() : file.stream());
    try {
      input.unwrap(encoding == null ? UTF_8 : encoding);
      return input;
    } catch (IOException e) {
      input.close();
      throw input.explained(e);
    }
  }

  private void unwrap(Charset encoding) throws IOException {
    PushbackInputStream start = new PushbackInputStream(stored, NotTextException.SIGNATURE_BYTES);
    zipped = startsWith(start, GZIP_MAGIC);
    if (zipped) {
      // The JDK's stream takes a later member whose header is damaged for the end of the data.
      InputStream members =
          GzipCompressorInputStream.builder()
              .setInputStream(new BufferedInputStream(start, BUFFER_SIZE))
              .setDecompressConcatenated(true)
              .get();
      start = new PushbackInputStream(members, NotTextException.SIGNATURE_BYTES);
    }
    content = start;
    NotTextException.check(peek(start, NotTextException.SIGNATURE_BYTES));
    charset = encoding;
    for (Charset marked : List.of(UTF_8, UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE)) {
      byte[] mark = "\uFEFF".getBytes(marked);
      if (startsWith(start, mark)) {
        start.skipNBytes(mark.length);
        charset = marked;
        break;
      }
    }
    if (!charset.equals(UTF_8)) {
      content =
          ReaderInputStream.builder()
              .setReader(new InputStreamReader(start, charset.newDecoder()))
              .setCharset(UTF_8)
              .get();
    }
  }

  private static boolean startsWith(PushbackInputStream stream, byte[] prefix) throws IOException {
    return Arrays.equals(peek(stream, prefix.length), prefix);
  }

  private static byte[] peek(PushbackInputStream stream, int length) throws IOException {
    byte[] start = stream.readNBytes(length);
    stream.unread(start);
    return start;
  }

  /** Reads the rest of the content through a filter, which it returns. */
  public <T extends InputStream> T passThrough(Function<InputStream, T> filter) {
    T filtered = filter.apply(content);
    content = filtered;
    return filtered;
  }

  /** How many of the file's stored bytes have been read. */
  long storedBytesRead() {
    return stored.getCount();
  }

  @Override
  public int read() throws IOException {
    try {
      return content.read();
    } catch (IOException e) {
      throw explained(e);
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      return content.read(bytes, offset, length);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  private IOException explained(IOException e) {
    if (e instanceof StorageException) {
      return e;
    }
    String reason =
        switch (e) {
          case CharacterCodingException _ ->
              "some bytes are not " + charset + "; name the file's encoding with --encoding";
          case NotTextException _ -> e.getMessage();
          default -> zipped ? "the gzip data is damaged or cut off" : e.getMessage();
        };
    return new IOException(name + ": " + reason, e);
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
