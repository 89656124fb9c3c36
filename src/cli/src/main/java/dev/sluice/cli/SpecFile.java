package dev.sluice.cli;

import dev.sluice.cli.SpecNode.Absent;
import dev.sluice.cli.SpecNode.Entries;
import dev.sluice.cli.SpecNode.Items;
import dev.sluice.cli.SpecNode.Text;
import dev.sluice.cli.WrittenStep.Kind;
import dev.sluice.cli.WrittenStep.Origin;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the steps of a spec file. A key that it does not know is an error, never passed over. */
final class SpecFile {
  private static final String FILTER = "filter";
  private static final String WHERE = "where";
  private static final String STRICT_MODE = "strict_mode";
  private static final String LIST_TEST = "(?i)[^<>=\\[\\n]*\\sin\\s*\\[[^\\]]*\\]";

  /** Far above any spec, but it stops a data file that was given by mistake from being loaded. */
  private static final int MAX_MEGABYTES = 3;

  private SpecFile() {}

  static List<WrittenStep> read(String file) throws IOException {
    InputFile input =
        Storage.anywhere()
            .find(file)
            .orElseThrow(() -> new UsageException("there is no spec file '" + file + "'"));
    if (input.knownSize() > MAX_MEGABYTES * 1_000_000L) {
      throw new UsageException(
          "%s is over %d MB, too large for a spec. Put long lists of values in a file for --keys"
              .formatted(file, MAX_MEGABYTES));
    }
    SpecNode root;
    try (InputStream in = input.lastStream()) {
      root = SpecParser.parse(file, in);
    }
    if (!(root instanceof Entries top) || top.entries().isEmpty()) {
      throw root.error("a spec starts with 'filter:', followed by a list of conditions");
    }
    refuseOtherKeys(top, List.of(FILTER));
    SpecNode steps = required(top, FILTER);
    boolean strict = true;
    if (steps instanceof Entries filter) {
      refuseOtherKeys(filter, List.of(WHERE, STRICT_MODE));
      steps = required(filter, WHERE);
      strict = isStrict(filter);
    }
    var written = new ArrayList<WrittenStep>();
    for (SpecNode item : oneOrMany(steps)) {
      written.add(step(item, new Origin(item.place(), file, !strict)));
    }
    return written;
  }

  /** What a spec file calls an option. */
  static String keyOf(Flag flag) {
    return flag.name().replace('-', '_');
  }

  private static boolean isStrict(Entries filter) {
    SpecNode mode = filter.entries().get(STRICT_MODE);
    if (mode == null) {
      return true;
    }
    String text = text(mode, STRICT_MODE);
    try {
      return Choices.truth(STRICT_MODE, text);
    } catch (UsageException e) {
      throw e.at(mode.place());
    }
  }

  private static WrittenStep step(SpecNode item, Origin origin) {
    if (!(item instanceof Entries map)) {
      return new WrittenStep(Kind.WHERE, condition(item), Map.of(), origin);
    }
    Kind kind = kindOf(map);
    var known = new ArrayList<>(List.of(keyOf(kind.opener)));
    kind.settings.forEach(flag -> known.add(keyOf(flag)));
    refuseOtherKeys(map, known);
    var settings = new HashMap<Flag, List<String>>();
    for (Flag flag : kind.settings) {
      SpecNode value = map.entries().get(keyOf(flag));
      // A null test ignores its value, so people leave that empty.
      if (value != null && !(value instanceof Absent && flag.equals(StepFlags.VALUE))) {
        List<SpecNode> values = flag.equals(StepFlags.KEY) ? oneOrMany(value) : List.of(value);
        settings.put(flag, values.stream().map(node -> text(node, keyOf(flag))).toList());
      }
    }
    SpecNode subject = required(map, keyOf(kind.opener));
    String text = kind == Kind.WHERE ? condition(subject) : text(subject, keyOf(kind.opener));
    return new WrittenStep(kind, kind == Kind.SQL ? text.strip() : text, settings, origin);
  }

  private static Kind kindOf(Entries map) {
    for (Kind kind : Kind.values()) {
      if (map.entries().containsKey(keyOf(kind.opener))) {
        return kind;
      }
    }
    throw map.error(
        "a step needs one of the keys where, column, sql and keys, but has %s. Put a condition that holds ': ' in quotes"
            .formatted(map.entries().keySet()));
  }

  private static String condition(SpecNode node) {
    String condition = text(node, "a condition").strip();
    // A second condition would pass for part of the first one's value. Only a list may wrap.
    if (node instanceof Text text && text.severalLines() && !condition.matches(LIST_TEST)) {
      throw node.error(
          "this condition has several lines. Give each condition one line and its own '- ', all indented alike");
    }
    return condition;
  }

  private static String text(SpecNode node, String what) {
    return switch (node) {
      case Text text -> text.text();
      case Absent _ -> throw node.error(what + " is empty");
      case Items _, Entries _ -> throw node.error(what + " must be a single value");
    };
  }

  private static List<SpecNode> oneOrMany(SpecNode node) {
    return node instanceof Items list ? list.items() : List.of(node);
  }

  private static SpecNode required(Entries map, String key) {
    SpecNode value = map.entries().get(key);
    if (value == null) {
      throw map.error("'" + key + "' is missing");
    }
    if (value instanceof Absent) {
      throw value.error("'" + key + "' is empty");
    }
    return value;
  }

  private static void refuseOtherKeys(Entries map, List<String> known) {
    map.entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                String advice = "Here a spec takes: " + String.join(", ", known);
                throw UsageException.unknown("key", key, known, advice).at(value.place());
              }
            });
  }
}
