package dev.sluice.sql.pattern;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one text after another to one parser, which saves making one for each row. It gives
 * characters, as Spark does: the parser of bytes is little quicker, and reads bad UTF-8 otherwise.
 */
final class JsonDocuments extends Reader {
  private static final Writer NOWHERE = Writer.nullWriter();

  private final JsonFactory factory;
  private @Nullable JsonParser parser;

  /** What is left to read: a range of the decoded text if there is one, or else of ASCII bytes. */
  private @Nullable String decoded;

  private byte[] bytes = {};
  private int at;
  private int end;

  JsonDocuments(JsonFactory factory) {
    this.factory = factory;
  }

  /** A parser that stands before the first token of a text. */
  JsonParser open(Slots texts, int i) throws IOException {
    JsonParser current = parser;
    // Only one that has read a whole object or array is fit for another.
    if (current != null && isAfterDocument(current)) {
      current.releaseBuffered(NOWHERE);
    } else {
      if (current != null) {
        current.close();
      }
      current = factory.createParser(this);
      parser = current;
    }
    current.clearCurrentToken();
    bytes = texts.bytes;
    boolean ascii = Utf8.isAscii(texts) || Utf8.isAscii(bytes, texts.starts[i], texts.ends[i]);
    decoded = ascii ? null : texts.string(i);
    at = decoded == null ? texts.starts[i] : 0;
    end = decoded == null ? texts.ends[i] : decoded.length();
    return current;
  }

  private static boolean isAfterDocument(JsonParser parser) {
    JsonToken last = parser.currentToken();
    return last != null && last.isStructEnd() && parser.getParsingContext().inRoot();
  }

  @Override
  public int read(char[] target, int offset, int room) {
    int from = at;
    int count = Math.min(room, end - from);
    if (decoded != null) {
      decoded.getChars(from, from + count, target, offset);
    } else {
      for (int k = 0; k < count; k++) {
        target[offset + k] = (char) bytes[from + k];
      }
    }
    at += count;
    return count > 0 ? count : -1;
  }

  @Override
  public void close() {}
}
