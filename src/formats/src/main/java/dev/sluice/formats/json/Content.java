package dev.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Set;

/** What a string says, in UTF-8: the bytes between its quotes, unless it has escapes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Content(byte[] bytes, int from, int to) {

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  static Content of(byte[] bytes, int start) {
    int end = Text.plainEnd(bytes, start + 1);
    return bytes[end] == '"' ? new Content(bytes, start + 1, end) : unescaped(bytes, start);
  }

  private static Content unescaped(byte[] bytes, int start) {
    try (JsonParser parser = Records.JSON.createParser(bytes, start, bytes.length - start)) {
      parser.nextToken();
      CharBuffer text =
          CharBuffer.wrap(
              parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
      ByteBuffer encoded = UTF_8.newEncoder().encode(text);
      return new Content(
          encoded.array(), encoded.arrayOffset(), encoded.arrayOffset() + encoded.limit());
    } catch (CharacterCodingException e) {
      return new Content(new byte[0], 0, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** False for a string with half of a surrogate pair, which UTF-8 cannot spell. */
  boolean isUnicode() {
    return bytes.length > 0;
  }

  boolean isNotFinite() {
    return to > from
        && (bytes[to - 1] == 'N' || bytes[to - 1] == 'y')
        && NOT_FINITE.contains(new String(bytes, from, to - from, UTF_8));
  }
}
