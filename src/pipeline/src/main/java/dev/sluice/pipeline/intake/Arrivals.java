package dev.sluice.pipeline.intake;

import dev.sluice.DataException;
import dev.sluice.formats.InvalidOptionException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder's files, held against those that a table has taken in. */
final class Arrivals {
  private final Landing landing;
  private final String table;
  private final Map<String, SourceFile> taken;
  private final List<SourceFile> gone;

  /** Takes the table's name, and what it has taken in, by path. */
  Arrivals(Landing landing, String table, Map<String, SourceFile> taken) {
    this.landing = landing;
    this.table = table;
    this.taken = taken;
    Map<String, SourceFile> missing = new HashMap<>(taken);
    landing.files().forEach(file -> missing.remove(file.path()));
    gone = List.copyOf(missing.values());
  }

  /** Refuses a rebuild that would lose rows. */
  void requireAll() {
    List<String> lost = locate(gone.stream().filter(file -> !landing.isEmptied(file)));
    if (!lost.isEmpty()) {
      throw new InvalidOptionException(
          "%s took in %s%s, now gone, so --full-refresh would lose rows"
              .formatted(table, Collections.min(lost), Landing.andMore(lost)));
    }
  }

  private List<String> locate(Stream<SourceFile> files) {
    return files.map(landing.contents()::locate).toList();
  }

  /**
   * The files whose rows the table lacks.
   *
   * @param sameSource whether the folder goes by the name that was recorded
   * @throws DataException if a file has changed since it was taken in
   * @throws InvalidOptionException if rows would be doubled
   */
  List<SourceFile> fresh(boolean sameSource, boolean allowsOverwrites) throws IOException {
    List<String> changed = new ArrayList<>(locate(gone.stream().filter(landing::isEmptied)));
    List<SourceFile> fresh = new ArrayList<>();
    for (SourceFile file : landing.files()) {
      SourceFile earlier = taken.get(file.path());
      if (earlier == null) {
        fresh.add(file);
      } else if (!isSame(file, earlier, sameSource)) {
        changed.add(landing.contents().locate(file));
        fresh.add(file);
      }
    }
    if (!changed.isEmpty() && !allowsOverwrites) {
      throw new DataException(
          "%s%s changed after %s took it in. Put it back, or rebuild with --full-refresh"
              .formatted(changed.getFirst(), Landing.andMore(changed), table));
    }
    if (sameSource) {
      refuseRenamedFiles(fresh);
    } else {
      refuseMovedFiles(fresh);
    }
    return fresh;
  }

  /** Parts with the unchanged files as they are listed now, so that no later run reads those. */
  List<Intake.Part> relisted(List<Intake.Part> parts, List<SourceFile> fresh) {
    Set<SourceFile> changed = new HashSet<>(fresh);
    Map<SourceFile, SourceFile> now = new HashMap<>();
    for (SourceFile file : landing.files()) {
      SourceFile earlier = taken.get(file.path());
      if (earlier != null && !changed.contains(file)) {
        now.put(earlier, file.withCheck(earlier.check()));
      }
    }
    return parts.stream()
        .map(
            part ->
                new Intake.Part(
                    part.version(),
                    part.rules(),
                    part.files().stream().map(file -> now.getOrDefault(file, file)).toList()))
        .toList();
  }

  /**
   * A copy or a checkout changes the time but not the bytes. In another folder, it proves nothing.
   */
  private boolean isSame(SourceFile file, SourceFile earlier, boolean sameSource)
      throws IOException {
    return file.size() == earlier.size()
        && ((sameSource && earlier.looksLike(file)) || checksum(file).equals(earlier.check()));
  }

  private String checksum(SourceFile file) throws IOException {
    return landing.contents().withChecksum(file).check();
  }

  /** Renaming keeps a file's time, which tells it from a new delivery of the same bytes. */
  private void refuseRenamedFiles(List<SourceFile> fresh) throws IOException {
    Map<String, List<SourceFile>> byStamp =
        gone.stream().collect(Collectors.groupingBy(Arrivals::stamp));
    for (SourceFile file : fresh) {
      for (SourceFile earlier : byStamp.getOrDefault(stamp(file), List.of())) {
        if (checksum(file).equals(earlier.check())) {
          throw new DataException(
              ("%s was taken in as %s, and %s would hold its rows twice. Put it back, move it out of"
                      + " the source, or touch it to add them again")
                  .formatted(landing.contents().locate(file), earlier.path(), table));
        }
      }
    }
  }

  private static String stamp(SourceFile file) {
    return file.size() + " " + file.modified();
  }

  /** Files go by their paths below the source folder, which all change if that moves up or down. */
  private void refuseMovedFiles(List<SourceFile> fresh) throws IOException {
    Set<String> contents = new HashSet<>();
    gone.forEach(file -> contents.add(file.size() + " " + file.check()));
    for (SourceFile file : gone.isEmpty() ? List.<SourceFile>of() : fresh) {
      if (contents.contains(file.size() + " " + checksum(file))) {
        throw new InvalidOptionException(
            "%s took in %s under an earlier source_path, and would hold its rows twice"
                .formatted(table, landing.contents().locate(file)));
      }
    }
  }
}
