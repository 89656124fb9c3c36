package dev.sluice.pipeline.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.input.FileList;
import dev.sluice.internal.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's catalog if it has one, database and name, each of which is one plain folder name. */
record TableName(List<String> parts) {
  private static final int MAX_NAME_BYTES = 255;
  private static final Pattern PLAIN = Pattern.compile("[^./\\\\`\\p{Cntrl}]+");

  /** The database may be {@code catalog.database}. Null after a fault. */
  static @Nullable TableName of(
      @Nullable String catalog, String database, String table, Faults faults) {
    List<String> parts = new ArrayList<>(List.of(database.split("\\.", 2)));
    if (catalog != null && !(parts.size() == 2 && parts.getFirst().equalsIgnoreCase(catalog))) {
      parts = new ArrayList<>(List.of(catalog, database));
    }
    parts.add(table);
    parts.replaceAll(part -> part.replaceFirst("^`(.*)`$", "$1"));
    String whole = String.join(".", parts);
    if (Placeholders.refuse("the table name", whole, whole, faults)) {
      return null;
    }
    for (String part : parts) {
      if (!PLAIN.matcher(part).matches() || part.equalsIgnoreCase(FileList.DELTA_LOG)) {
        faults.add(
            Spelling.quote(whole)
                + " is no table name: each part becomes a folder, and may hold no dot or slash");
        return null;
      }
      if (part.getBytes(UTF_8).length > MAX_NAME_BYTES) {
        faults.add(Spelling.quote(part) + " is too long for the name of a table's folder");
        return null;
      }
    }
    return new TableName(parts);
  }

  /** Catalogs ignore letter case. */
  String folded() {
    return toString().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
