package dev.sluice.sql.pattern;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sluice.internal.expression.Slots;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The path of get_json_object, for one thread. A path or a document that is not valid gives NULL.
 */
public final class JsonPath {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .build();

  /** Spaces may stand just where Spark's parser happens to skip them. */
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\[(\\*|\\s*+\\d{1,9})]|\\.\\s*+([^.\\[]+)|\\s*+\\['\\s*+([^']+)'])");

  private static final int EVERY = -1;

  /** A field's name, or else an index. */
  private record Step(@Nullable String name, int index) {}

  /** How a value that is found is written. */
  private enum Style {
    /** A string stands without quotes, and a wildcard's one match without brackets. */
    BARE,
    JSON,
    /** An array's elements stand without its brackets. */
    FLAT
  }

  private final List<Step> steps = new ArrayList<>();
  private final boolean valid;
  private final JsonDocuments documents = new JsonDocuments(JSON);

  public JsonPath(String path) {
    String rest = path.startsWith("$") ? path.substring(1) : "?";
    Matcher step = STEP.matcher(rest);
    int end = 0;
    while (step.find()) {
      String index = step.group(1);
      String name = step.group(2) != null ? step.group(2) : step.group(3);
      steps.add(
          new Step(
              name,
              index == null ? 0 : index.equals("*") ? EVERY : Integer.parseInt(index.strip())));
      end = step.end();
    }
    valid =
        rest.substring(end).isBlank() && steps.stream().noneMatch(each -> "*".equals(each.name()));
  }

  public void extract(Slots[] in, Slots out, int i) {
    String found;
    try {
      JsonParser parser = documents.open(in[0], i);
      found = valid && parser.nextToken() != null ? find(parser, 0, Style.BARE) : null;
    } catch (IOException notJson) {
      found = null;
    }
    if (found == null) {
      out.setNull(i);
    } else {
      out.setString(i, found);
    }
  }

  /** Reads the whole of the current value, and returns what the remaining steps find in it. */
  private @Nullable String find(JsonParser parser, int depth, Style style) throws IOException {
    JsonToken token = parser.currentToken();
    if (depth == steps.size()) {
      if (token == JsonToken.START_ARRAY && style == Style.FLAT) {
        List<String> elements = each(parser, depth, style);
        return elements.isEmpty() ? null : String.join(",", elements);
      }
      return standsAsWritten(parser, style) ? parser.getText() : copy(parser);
    }
    Step step = steps.get(depth);
    if (token != (step.name() != null ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
      parser.skipChildren();
      return null;
    }
    return isWildcard(depth) ? wildcard(parser, depth, style) : member(parser, step, depth, style);
  }

  private @Nullable String member(JsonParser parser, Step step, int depth, Style style)
      throws IOException {
    String name = step.name();
    String found = null;
    for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
      boolean wanted = name == null ? index == step.index() : name.equals(parser.currentName());
      wanted &= name == null || parser.nextToken() != JsonToken.VALUE_NULL;
      if (wanted && found == null) {
        found = find(parser, depth + 1, name == null && isWildcard(depth + 1) ? Style.JSON : style);
      } else {
        parser.skipChildren();
      }
    }
    return found;
  }

  private @Nullable String wildcard(JsonParser parser, int depth, Style style) throws IOException {
    boolean twice = isWildcard(depth + 1);
    List<String> matches =
        each(
            parser,
            depth + (twice ? 2 : 1),
            twice || style == Style.FLAT ? Style.FLAT : Style.JSON);
    if (matches.isEmpty()) {
      return null;
    }
    String joined = String.join(",", matches);
    return !twice && (style == Style.FLAT || (style == Style.BARE && matches.size() == 1))
        ? joined
        : "[" + joined + "]";
  }

  private List<String> each(JsonParser parser, int depth, Style style) throws IOException {
    List<String> matches = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      String found = find(parser, depth, style);
      if (found != null) {
        matches.add(found);
      }
    }
    return matches;
  }

  private boolean isWildcard(int depth) {
    return depth < steps.size() && steps.get(depth).index() == EVERY;
  }

  /** Whether the current value's text is the result, so that nothing need be written again. */
  private static boolean standsAsWritten(JsonParser parser, Style style) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> style == Style.BARE;
      case VALUE_NUMBER_INT -> !parser.getText().equals("-0");
      case VALUE_TRUE, VALUE_FALSE, VALUE_NULL -> true;
      default -> false;
    };
  }

  private static String copy(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = JSON.createGenerator(text)) {
      generator.copyCurrentStructure(parser);
    }
    return text.toString();
  }
}
