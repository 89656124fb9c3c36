package dev.sluice.pipeline.intake;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a table has taken in. It is stored as domain metadata, in the same commit as the rows: a
 * header that each commit replaces, and one more part for each commit that takes in files.
 *
 * @param format the one that it was read in
 * @param flow the id of the flow that writes the table
 * @param source the folder as the onboarding file names it, or empty if the source is a table
 * @param rules a digest of the rules of the latest commit
 * @param tableVersion the version that this record was committed in
 * @param rebuiltBefore of a quarantine table that was just rebuilt under new rules, what names the
 *     main table's record that was to be replaced next; else empty
 */
record Intake(
    int format,
    String flow,
    String source,
    String rules,
    long tableVersion,
    String rebuiltBefore,
    List<Part> parts) {
  static final int FORMAT = 2;

  private static final String DOMAIN = "sluice.intake";
  private static final String REBUILT_BEFORE = "rebuilt_before";
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The files that one commit took in.
   *
   * @param version that commit's, or -1 if it is not known
   * @param rules the digest of the rules that judged them
   */
  record Part(long version, String rules, List<SourceFile> files) {}

  /** Empty for a table that no flow made. */
  static Optional<Intake> of(DeltaTable table) throws IOException {
    Optional<String> text = table.recorded(DOMAIN);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    try {
      JsonNode header = JSON.readTree(text.get());
      int format = header.required("format").asInt();
      if (format < 1 || format > FORMAT) {
        throw new IOException(
            "%s records what it has taken in with format %s, and this Sluice knows only 1 to %s"
                .formatted(table.path(), header.get("format"), FORMAT));
      }
      String rules = header.required("rules").asText();
      long version = header.required("table_version").asLong();
      List<Part> parts = new ArrayList<>();
      for (int count = header.required("parts").asInt(); parts.size() < count; ) {
        JsonNode part = JSON.readTree(table.recorded(domainOf(parts.size())).orElse("{}"));
        // A part of format 1 has only files. The header's rules and version are the last part's.
        parts.add(
            new Part(
                part.path("version").asLong(parts.size() == count - 1 ? version : -1),
                part.path("rules").asText(rules),
                part.required("files").valueStream().map(Intake::fileOf).toList()));
      }
      return Optional.of(
          new Intake(
              format,
              header.required("flow").asText(),
              header.required("source").asText(),
              rules,
              version,
              header.path(REBUILT_BEFORE).asText(""),
              parts));
    } catch (JacksonException | IllegalArgumentException e) {
      throw new IOException(table.path() + ": the record of what it has taken in is damaged", e);
    }
  }

  private static SourceFile fileOf(JsonNode file) {
    return new SourceFile(
        file.required("path").asText(),
        file.required("size").asLong(),
        file.required("modified").asLong(),
        file.path("tag").asText(""),
        file.required("check").asText());
  }

  private static String domainOf(int part) {
    return DOMAIN + "." + part;
  }

  /** The files of some parts, by path. A later part overrides an earlier one. */
  static Map<String, SourceFile> filesOf(List<Part> parts) {
    Map<String, SourceFile> files = new LinkedHashMap<>();
    parts.forEach(part -> part.files.forEach(file -> files.put(file.path(), file)));
    return files;
  }

  /**
   * Has a writer commit the header, and the parts that differ from those that the table keeps.
   *
   * @param stored the table's latest record, or null if it starts anew
   */
  void store(DeltaWriter writer, @Nullable Intake stored) {
    ObjectNode header = JSON.createObjectNode().put("format", FORMAT);
    header.put("flow", flow).put("source", source).put("rules", rules);
    header.put("table_version", tableVersion).put("parts", parts.size());
    if (!rebuiltBefore.isEmpty()) {
      header.put(REBUILT_BEFORE, rebuiltBefore);
    }
    writer.record(DOMAIN, header.toString());
    List<Part> old = stored == null ? List.of() : stored.parts;
    boolean migrates = stored != null && stored.format < FORMAT;
    for (int i = 0; i < Math.max(parts.size(), old.size()); i++) {
      if (i >= parts.size()) {
        writer.forget(domainOf(i));
      } else if (migrates || i >= old.size() || !parts.get(i).equals(old.get(i))) {
        writer.record(domainOf(i), toJson(parts.get(i)));
      }
    }
  }

  private static String toJson(Part part) {
    ObjectNode json = JSON.createObjectNode().put("version", part.version).put("rules", part.rules);
    ArrayNode entries = json.putArray("files");
    for (SourceFile file : part.files) {
      entries
          .addObject()
          .put("path", file.path())
          .put("size", file.size())
          .put("modified", file.modified())
          .put("tag", file.tag())
          .put("check", file.check());
    }
    return json.toString();
  }
}
