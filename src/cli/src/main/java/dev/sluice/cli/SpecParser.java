package dev.sluice.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sluice.cli.SpecNode.Absent;
import dev.sluice.cli.SpecNode.Entries;
import dev.sluice.cli.SpecNode.Items;
import dev.sluice.cli.SpecNode.Text;
import dev.sluice.formats.json.JsonErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Locale;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses the one YAML or JSON document of a file. */
final class SpecParser {
  private final String file;
  private final JsonParser parser;

  /** The source as SnakeYAML's offsets count it. */
  private final int[] codePoints;

  private SpecParser(String file, String source, JsonParser parser) {
    this.file = file;
    this.parser = parser;
    this.codePoints = source.codePoints().toArray();
  }

  static SpecNode parse(String file, InputStream in) throws IOException {
    try {
      String source = new UnicodeReader(in).readAllAsString();
      try (JsonParser parser = factory(file, source).createParser(source)) {
        parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
        return new SpecParser(file, source, parser).document();
      }
    } catch (CharacterCodingException e) {
      throw new UsageException(file + " is not UTF-8. Save it as UTF-8", e);
    } catch (JsonProcessingException e) {
      throw syntaxError(file, e);
    }
  }

  /** JSON is YAML too, except for the tabs that it is often indented with. */
  private static JsonFactory factory(String file, String source) {
    if (file.toLowerCase(Locale.ROOT).endsWith(".json") || source.matches("(?s)\\s*\\{\\s*\".*")) {
      return JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();
    }
    return new YAMLFactory();
  }

  private SpecNode document() throws IOException {
    SpecNode root = parser.nextToken() == null ? new Absent(file) : value(here());
    while (parser.nextToken() != null) {
      if (!parser.hasToken(JsonToken.VALUE_NULL)) {
        throw new UsageException("a second document starts here; a spec has only one").at(here());
      }
    }
    return root;
  }

  private SpecNode value(String place) throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      var items = new ArrayList<SpecNode>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(here()));
      }
      return new Items(place, items);
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      var entries = new LinkedHashMap<String, SpecNode>();
      for (String key; (key = parser.nextFieldName()) != null; ) {
        String placeOfKey = here();
        parser.nextToken();
        entries.put(key, value(placeOfKey));
      }
      return new Entries(place, entries);
    }
    // Jackson would give an alias's name as its value, and drop a tag such as !important.
    if (parser instanceof YAMLParser yaml && (yaml.isCurrentAlias() || yaml.getTypeId() != null)) {
      throw new UsageException(
              "YAML aliases and tags are not read. Put text that starts with * or ! in quotes")
          .at(place);
    }
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return new Absent(place);
    }
    String text = parser.getText();
    return new Text(place, text, text.strip().contains("\n") || wasFolded());
  }

  private boolean wasFolded() {
    JsonLocation start = parser.currentTokenLocation();
    JsonLocation end = parser.currentLocation();
    if (!(parser instanceof YAMLParser) || start.getLineNr() == end.getLineNr()) {
      return false;
    }
    int from = (int) start.getCharOffset();
    String written = new String(codePoints, from, (int) end.getCharOffset() - from);
    return written.replaceFirst("^[|>].*", "").strip().contains("\n");
  }

  private String here() {
    return place(file, parser.currentTokenLocation().getLineNr());
  }

  private static String place(String file, int line) {
    return file + ", line " + line;
  }

  private static UsageException syntaxError(String file, JsonProcessingException e) {
    if (e.getCause() instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
      String advice = ". Indent with spaces, and put each condition in quotes as a whole";
      return new UsageException(yaml.getProblem() + advice, e)
          .at(place(file, yaml.getProblemMark().getLine() + 1));
    }
    return new UsageException(JsonErrors.reason(e), e)
        .at(e.getLocation() == null ? file : place(file, e.getLocation().getLineNr()));
  }
}
