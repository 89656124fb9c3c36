package dev.sluice.pipeline.intake;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.delta.DeltaTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a table has taken in. It is stored as domain metadata, in the same commit as the rows: a
 * header that each commit replaces, and one more part with each commit's own files.
 *
 * @param flow the id of the flow that writes the table
 * @param source the folder as the onboarding file names it, or empty if the source is a table
 * @param rules a digest of what decided the rows
 * @param tableVersion the version that this record was committed in
 * @param files by path
 */
record Intake(
    String flow,
    String source,
    String rules,
    long tableVersion,
    int partCount,
    Map<String, SourceFile> files) {

  private static final int FORMAT = 1;
  private static final String DOMAIN = "sluice.intake";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Empty for a table that no flow made. */
  static Optional<Intake> of(DeltaTable table) throws IOException {
    Optional<String> text = table.recorded(DOMAIN);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    try {
      JsonNode header = JSON.readTree(text.get());
      if (header.required("format").asInt() != FORMAT) {
        throw new IOException(
            "%s records what it has taken in with format %s, and this Sluice knows only %d"
                .formatted(table.path(), header.get("format"), FORMAT));
      }
      int partCount = header.required("parts").asInt();
      return Optional.of(
          new Intake(
              header.required("flow").asText(),
              header.required("source").asText(),
              header.required("rules").asText(),
              header.required("table_version").asLong(),
              partCount,
              files(table, partCount)));
    } catch (JacksonException | IllegalArgumentException e) {
      throw new IOException(table.path() + ": the record of what it has taken in is damaged", e);
    }
  }

  private static Map<String, SourceFile> files(DeltaTable table, int partCount) throws IOException {
    Map<String, SourceFile> files = new LinkedHashMap<>();
    for (int part = 0; part < partCount; part++) {
      for (JsonNode file :
          JSON.readTree(table.recorded(DOMAIN + "." + part).orElse("{}")).required("files")) {
        String path = file.required("path").asText();
        files.put(
            path,
            new SourceFile(
                path,
                file.required("size").asLong(),
                file.required("modified").asLong(),
                file.required("check").asText()));
      }
    }
    return files;
  }

  /** The texts to commit, by domain, so that some files join the {@link #partCount} parts. */
  Map<String, String> adding(List<SourceFile> added) {
    ObjectNode header = JSON.createObjectNode().put("format", FORMAT);
    header.put("flow", flow).put("source", source).put("rules", rules);
    header.put("table_version", tableVersion).put("parts", partCount + 1);
    ObjectNode part = JSON.createObjectNode();
    ArrayNode entries = part.putArray("files");
    for (SourceFile file : added) {
      entries
          .addObject()
          .put("path", file.path())
          .put("size", file.size())
          .put("modified", file.modified())
          .put("check", file.check());
    }
    return Map.of(DOMAIN, header.toString(), DOMAIN + "." + partCount, part.toString());
  }
}
