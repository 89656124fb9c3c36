package dev.sluice.pipeline.config;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.formats.json.JsonErrors;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.formats.storage.StorageException;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads configuration files. Where one cannot be read, it adds a fault and gives null. */
final class Documents {
  private static final int MAX_BYTES = 16 << 20;

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private final Storage storage;
  private final Set<String> read = new LinkedHashSet<>();

  Documents(Storage storage) {
    this.storage = storage;
  }

  /** The paths that were asked for. */
  List<String> paths() {
    return List.copyOf(read);
  }

  /** A file's text. */
  @Nullable String text(String path, Faults faults) {
    read.add(path);
    try {
      Optional<InputFile> found = storage.find(path);
      if (found.isEmpty()) {
        String problem = storage.isFolder(path) ? "this is a folder, not a file" : "no such file";
        faults.add(path.equals(faults.file()) ? problem : path + ": " + problem);
        return null;
      }
      try (InputFile file = found.get();
          Reader reader = new UnicodeReader(file.stream())) {
        if (file.size() <= MAX_BYTES) {
          return reader.readAllAsString();
        }
        faults.add(path + " is over 16 MB, too large for a configuration file");
      }
    } catch (CharacterCodingException e) {
      faults.add(path + " is not UTF-8; save it as UTF-8");
    } catch (StorageException e) {
      faults.add(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      faults.add("cannot read " + path + ": " + e);
    }
    return null;
  }

  /** A JSON or YAML file as maps, lists and scalars. One that holds nothing is a fault. */
  @Nullable Object parse(String path, Faults faults) {
    String text = text(path, faults);
    if (text == null) {
      return null;
    }
    String problem = "the file is empty";
    try {
      // YAML takes in JSON, except for the tabs that JSON is often indented with.
      boolean json =
          !path.toLowerCase(Locale.ROOT).matches(".*\\.ya?ml") && text.matches("(?s)\\s*[\\[{].*");
      Object root = json ? JSON.readValue(text, Object.class) : PlainYaml.load(text);
      if (root != null) {
        return root;
      }
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
      problem = line + JsonErrors.reason(e);
    } catch (MarkedYAMLException e) {
      problem = "line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem();
    } catch (YAMLException e) {
      problem = String.valueOf(e.getMessage());
    }
    faults.inFile(path).add(problem);
    return null;
  }
}
