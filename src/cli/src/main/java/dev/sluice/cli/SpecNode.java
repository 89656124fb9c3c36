package dev.sluice.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A YAML or JSON value with its place. Scalars stay as they were typed, so {@code 007}, {@code
 * 1.10} and {@code NO} reach the step unchanged.
 */
sealed interface SpecNode {
  /** The file and line. */
  String place();

  record Absent(String place) implements SpecNode {}

  record Text(String place, String text) implements SpecNode {}

  record Items(String place, List<SpecNode> items) implements SpecNode {}

  record Entries(String place, Map<String, SpecNode> entries) implements SpecNode {}

  default UsageException error(String message) {
    return new UsageException(message).at(place());
  }

  /** Parses a file's one document. */
  static SpecNode parse(String file, InputStream in) throws IOException {
    var text = new StringWriter();
    try {
      new UnicodeReader(in).transferTo(text);
    } catch (CharacterCodingException e) {
      throw new UsageException(file + " is not UTF-8. Save it as UTF-8", e);
    }
    // YAML has JSON as a subset, except that it forbids the tabs that JSON is often indented with.
    boolean json =
        file.toLowerCase(Locale.ROOT).endsWith(".json")
            || text.toString().matches("(?s)\\s*\\{\\s*\".*");
    JsonFactory factory =
        json
            ? JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build()
            : new YAMLFactory();
    try (JsonParser parser = factory.createParser(text.toString())) {
      parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      SpecNode root = parser.nextToken() == null ? new Absent(file) : read(file, parser);
      while (parser.nextToken() != null) {
        if (!isAbsent(parser)) {
          throw new JsonParseException(
              parser, "a second document starts here; a spec has only one");
        }
      }
      return root;
    } catch (JsonProcessingException e) {
      throw syntaxError(file, e);
    }
  }

  private static SpecNode read(String file, JsonParser parser) throws IOException {
    return read(file, parser, place(file, parser.currentTokenLocation()));
  }

  private static SpecNode read(String file, JsonParser parser, String place) throws IOException {
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      var items = new ArrayList<SpecNode>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(file, parser));
      }
      return new Items(place, items);
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      var entries = new LinkedHashMap<String, SpecNode>();
      for (String key; (key = parser.nextFieldName()) != null; ) {
        String placeOfKey = place(file, parser.currentTokenLocation());
        parser.nextToken();
        entries.put(key, read(file, parser, placeOfKey));
      }
      return new Entries(place, entries);
    }
    // Jackson would give an alias's name as its value, and drop a tag such as !important.
    if (parser instanceof YAMLParser yaml && (yaml.isCurrentAlias() || yaml.getTypeId() != null)) {
      throw new UsageException(
              "YAML aliases and tags are not read. Put text that starts with * or ! in quotes")
          .at(place);
    }
    return isAbsent(parser) ? new Absent(place) : new Text(place, parser.getText());
  }

  private static boolean isAbsent(JsonParser parser) {
    return parser.currentToken() == JsonToken.VALUE_NULL;
  }

  private static String place(String file, JsonLocation location) {
    return file + ", line " + location.getLineNr();
  }

  private static UsageException syntaxError(String file, JsonProcessingException e) {
    if (e.getCause() instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
      return new UsageException(
              yaml.getProblem()
                  + ". Indent with spaces, and put each condition in quotes as a whole",
              e)
          .at(file + ", line " + (yaml.getProblemMark().getLine() + 1));
    }
    String problem =
        e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting) at.*", "");
    return new UsageException(problem, e)
        .at(e.getLocation() == null ? file : place(file, e.getLocation()));
  }
}
