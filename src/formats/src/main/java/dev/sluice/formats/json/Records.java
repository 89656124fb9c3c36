package dev.sluice.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sluice.DataException;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.formats.text.TextBlocks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The records of a block, parsed once to check them and to note where each value starts. */
final class Records {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS) // Python writes NaN.
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(TextBlocks.MAX_RECORD_BYTES).build())
          .build();

  static final int MAX_COLUMNS = 10_000;

  /** Nested objects with more keys between them are maps, whose keys are data and not columns. */
  static final int MAX_MEMBERS = 256;

  /** In one record, which is converted whole. Only values of under 7 bytes reach it in 64 MB. */
  private static final int MAX_VALUES = 10_000_000;

  private static final int MAX_DEPTH = 32;

  private static final String CUT_SHORT = "the JSON is cut short";
  private static final String INVALID = "the JSON is not valid: ";

  private final TextBlock block;
  private final byte[] bytes;
  private final Cells root = new Cells("");
  private int[] ends = new int[1024];
  private int count;
  private int valuesLeft;
  private boolean multiLine;
  private @Nullable String fault;
  private int faultAt;

  Records(TextBlock block, Framing framing, boolean first) {
    this.block = block;
    this.bytes = block.bytes();
    if (block.isOversized()) {
      fault = "a record is longer than the limit of 64 MB";
      return;
    }
    int invalid = block.firstInvalidByte();
    int length = invalid < 0 ? block.length() : invalid;
    try (JsonParser parser = JSON.createParser(bytes, 0, length)) {
      parse((ParserBase) parser, framing, first, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (invalid >= 0 && (fault == null || fault.equals(CUT_SHORT))) {
      fault = TextBlock.NOT_UTF_8;
      faultAt = invalid;
    }
    if (fault != null) {
      root.truncate(count);
    }
  }

  private void parse(ParserBase parser, Framing framing, boolean first, int length)
      throws IOException {
    try {
      if (framing == Framing.ARRAY) {
        parseElements(parser, first, length);
      } else {
        while (parser.nextToken() != null) {
          parseRecord(parser);
        }
      }
      block.setLineCount(parser.currentLocation().getLineNr() - 1);
    } catch (JsonProcessingException e) {
      int at = (int) Math.min(parser.currentLocation().getByteOffset(), length);
      fail(e instanceof JsonEOFException ? CUT_SHORT : INVALID + JsonErrors.reason(e), at - 1);
    } catch (DataException e) {
      fail(e.reason(), start(parser));
    }
  }

  /** A line that is cut short shows only in the next, so a one-line record is blamed as a whole. */
  private void fail(String reason, int at) {
    fault = reason;
    faultAt = Math.max(at, 0);
    if (root.count() > count) {
      int start = root.start(count);
      int next = Text.skipSpace(bytes, start + 1, block.length());
      faultAt = block.linesBefore(next) == block.linesBefore(start) ? start : faultAt;
    }
  }

  /** A later block starts at the comma after an element, which here stands in for the bracket. */
  private void parseElements(ParserBase parser, boolean first, int length) throws IOException {
    int lead = Text.skipSpace(bytes, 0, length);
    if (!first && lead < length && bytes[lead] == ']') {
      bytes[lead] = ' ';
    } else {
      if (!first && (lead == length || bytes[lead] != ',')) {
        fail(lead == length ? CUT_SHORT : INVALID + "a comma is missing", lead);
        return;
      }
      bytes[lead] = '[';
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        parseRecord(parser);
        if (ends[count - 1] == block.length() && !block.isLast()) {
          return;
        }
      }
    }
    if (parser.nextToken() != null) {
      throw new DataException("the JSON goes on after its array has ended");
    }
  }

  private void parseRecord(ParserBase parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new DataException("each record must be a JSON object, such as {\"a\": 1}");
    }
    int line = parser.getTokenLineNr();
    root.add(start(parser));
    valuesLeft = MAX_VALUES;
    parseMembers(parser, root, count, 0);
    multiLine |= parser.getTokenLineNr() != line;
    if (count == ends.length) {
      ends = Arrays.copyOf(ends, 2 * count);
    }
    ends[count++] = start(parser) + 1;
  }

  /** The index of the current value's first byte; Jackson gives that of its second. */
  private static int start(ParserBase parser) {
    return (int) parser.getTokenCharacterOffset() - 1;
  }

  private void parseMembers(ParserBase parser, Cells objects, int cell, int depth)
      throws IOException {
    Cells previous = null;
    Cells member = objects.firstMember;
    while (true) {
      // Matching the expected key's bytes spares the lookup of a name.
      if (member == null) {
        parser.nextToken();
      } else if (!parser.nextFieldName(member.key)) {
        member = null;
      }
      if (member == null) {
        if (parser.currentToken() == JsonToken.END_OBJECT) {
          return;
        }
        member = member(objects, previous, parser.currentName());
      }
      JsonToken token = parser.nextToken();
      if (member == null) {
        parser.skipChildren();
        continue;
      }
      if (member.isIn(cell)) {
        throw new DataException("an object has the key \"" + member.key + "\" twice");
      }
      parseValue(parser, token, member, member.addMember(cell, start(parser)), depth);
      previous = member;
      member = member.nextMember;
    }
  }

  /** Null where the objects have become opaque. */
  private @Nullable Cells member(Cells objects, @Nullable Cells previous, String key) {
    Cells member = objects.members.get(key);
    if (member == null) {
      if (objects == root && root.members.size() == MAX_COLUMNS) {
        throw tooManyColumns();
      }
      if (objects != root && objects.members.size() == MAX_MEMBERS) {
        objects.opaque = true;
        return null;
      }
      member = new Cells(key);
      objects.members.put(key, member);
    }
    if (previous == null) {
      objects.firstMember = member;
    } else {
      previous.nextMember = member;
    }
    return member;
  }

  static DataException tooManyColumns() {
    return new DataException("the records have more than " + MAX_COLUMNS + " different keys");
  }

  private void parseValue(ParserBase parser, JsonToken token, Cells cells, int cell, int depth)
      throws IOException {
    if (--valuesLeft < 0) {
      throw new DataException("a record has more than the limit of " + MAX_VALUES + " values");
    }
    if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
      parseContainer(parser, token, cells, cell, depth + 1);
    }
  }

  private void parseContainer(ParserBase parser, JsonToken token, Cells cells, int cell, int depth)
      throws IOException {
    cells.opaque |= depth > MAX_DEPTH;
    if (cells.opaque) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      parseMembers(parser, cells, cell, depth);
    } else {
      Cells elements = cells.elements();
      int first = elements.count();
      for (JsonToken next = parser.nextToken();
          next != JsonToken.END_ARRAY;
          next = parser.nextToken()) {
        parseValue(parser, next, elements, elements.add(start(parser)), depth);
      }
      cells.setElements(cell, first);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  /** The records; its members are the columns. */
  Cells root() {
    return root;
  }

  int count() {
    return count;
  }

  /** What is wrong after the last record, if the block ended early. */
  @Nullable String fault() {
    return fault;
  }

  /** The line of a row, or of the fault after the last, from 1. */
  long line(int row) {
    return block.firstLine() + block.linesBefore(row < count ? root.start(row) : faultAt);
  }

  /** Some records as they were typed, but on a line each, and each between the given bytes. */
  JsonSink.Lines copy(int[] rows, byte[] before, byte[] after) {
    int size = 0;
    for (int row : rows) {
      size += before.length + ends[row] - root.start(row) + after.length;
    }
    byte[] out = new byte[size];
    int filled = 0;
    for (int row : rows) {
      filled = put(before, 0, before.length, out, filled);
      int start = root.start(row);
      filled =
          multiLine && hasLineBreak(start, ends[row])
              ? Text.copyCompact(bytes, start, ends[row], out, filled)
              : put(bytes, start, ends[row], out, filled);
      filled = put(after, 0, after.length, out, filled);
    }
    return new JsonSink.Lines(out, filled);
  }

  private static int put(byte[] from, int start, int end, byte[] out, int at) {
    System.arraycopy(from, start, out, at, end - start);
    return at + end - start;
  }

  private boolean hasLineBreak(int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\n' || bytes[at] == '\r') {
        return true;
      }
    }
    return false;
  }
}
