package dev.sluice.cli;

import dev.sluice.formats.storage.StoragePaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A step as it was written, in options or in a spec file, before anything has been read for it.
 *
 * @param subject the condition, the column or the key file
 * @param settings the values of those of {@link Kind#settings} that were given
 * @param origin where it was written
 */
record WrittenStep(Kind kind, String subject, Map<Flag, List<String>> settings, Origin origin) {

  /** The kinds of step. A spec file's keys are the names of these options. */
  @SuppressWarnings("ImmutableEnumChecker") // Flags and List.of are immutable.
  enum Kind {
    WHERE(StepFlags.WHERE),
    COLUMN(StepFlags.COLUMN, StepFlags.OP, StepFlags.VALUE),
    SQL(StepFlags.SQL),
    KEYS(
        StepFlags.KEYS,
        StepFlags.KEY,
        StepFlags.EXCLUDE,
        StepFlags.ALLOW_DUPLICATE_KEYS,
        StepFlags.ON_MISS);

    final Flag opener;

    final List<Flag> settings;

    Kind(Flag opener, Flag... settings) {
      this.opener = opener;
      this.settings = List.of(settings);
    }
  }

  /**
   * Where a step was written.
   *
   * @param place a spec file and line, or empty for the command line
   * @param file the spec file, beside which the step's relative paths start; or empty
   * @param lenient whether the step is skipped if it is invalid
   */
  record Origin(String place, String file, boolean lenient) {
    static final Origin COMMAND_LINE = new Origin("", "", false);
  }

  List<String> all(Flag setting) {
    return settings.getOrDefault(setting, List.of());
  }

  Optional<String> value(Flag setting) {
    return all(setting).stream().findFirst();
  }

  boolean isSet(Flag toggle) {
    return Choices.truth(nameOf(toggle), value(toggle).orElse("false"));
  }

  /** A setting's name, spelled as it would be where this step was written. */
  String nameOf(Flag setting) {
    return origin.place().isEmpty() ? setting.toString() : SpecFile.keyOf(setting);
  }

  /** The key's columns in the input: what stands before any {@code =}. */
  List<String> keyColumns() {
    return all(StepFlags.KEY).stream().map(key -> key.split("=", 2)[0]).toList();
  }

  /** The key's columns in the key file. */
  List<String> referenceColumns() {
    return all(StepFlags.KEY).stream().map(key -> key.substring(key.indexOf('=') + 1)).toList();
  }

  /** The reference of a key step. */
  String keyFile() {
    return subject.equals(Streams.DASH) ? subject : StoragePaths.beside(origin.file(), subject);
  }
}
