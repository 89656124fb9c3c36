package dev.sluice.bench.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.suite.Term;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The expressions that conditions are made of. {@code templates.txt} explains its own syntax. */
final class Templates {
  private static final Pattern BLANK = Pattern.compile("\\{([a-z_]+)}");
  private static final Pattern DEFINITION =
      Pattern.compile("\\{([a-z_]+)} (is one of|is some) (.+)");

  private final Map<String, List<Term.Sql>> byTopic = new LinkedHashMap<>();
  private final Map<String, List<String>> choices = new HashMap<>();
  private final Map<String, String> sampled = new HashMap<>();

  Templates() {
    List<Term.Sql> topic = new ArrayList<>();
    // An entry is a line, with the indented lines below it.
    for (String entry : read().replaceAll("(?m)^(#.*)?\n", "").split("\n(?! )", -1)) {
      Matcher definition = DEFINITION.matcher(entry);
      if (entry.startsWith("[")) {
        topic = new ArrayList<>();
        byTopic.put(entry.substring(1, entry.length() - 1), topic);
      } else if (definition.matches() && definition.group(2).equals("is some")) {
        sampled.put(definition.group(1), definition.group(3));
      } else if (definition.matches()) {
        choices.put(definition.group(1), List.of(definition.group(3).split(", ", -1)));
      } else if (!entry.isEmpty()) {
        List<String> lines = entry.lines().map(String::strip).toList();
        topic.add(
            new Term.Sql(
                lines.getFirst(),
                spellings(lines, "duckdb"),
                spellings(lines, "polars"),
                List.of()));
      }
    }
  }

  List<String> topics() {
    return List.copyOf(byTopic.keySet());
  }

  List<Term.Sql> of(String topic) {
    return Objects.requireNonNull(byTopic.get(topic));
  }

  /** Fills each blank, with the same text wherever it recurs. */
  Term.Sql fill(Term.Sql template, Sample sample, SplittableRandom random) {
    Map<String, String> filled = new HashMap<>();
    UnaryOperator<String> fill = text -> fill(text, filled, sample, random);
    return new Term.Sql(
        fill.apply(template.text()),
        template.duckdb().stream().map(fill).toList(),
        template.polars().stream().map(fill).toList(),
        List.of());
  }

  private String fill(
      String text, Map<String, String> filled, Sample sample, SplittableRandom random) {
    return BLANK
        .matcher(text)
        .replaceAll(
            blank -> {
              String name = blank.group(1);
              if (!filled.containsKey(name)) {
                String expression = sampled.get(name);
                filled.put(
                    name,
                    expression != null
                        ? sample.anyValue(fill(expression, filled, sample, random), random)
                        : Generator.pick(Objects.requireNonNull(choices.get(name), name), random));
              }
              return Matcher.quoteReplacement(filled.get(name));
            });
  }

  private static List<String> spellings(List<String> lines, String peer) {
    List<String> own =
        lines.stream()
            .skip(1)
            .flatMap(line -> after(peer + ": ", line).or(() -> after("both: ", line)).stream())
            .toList();
    return own.isEmpty() ? List.of(lines.getFirst()) : own.contains("none") ? List.of() : own;
  }

  private static Optional<String> after(String label, String line) {
    return line.startsWith(label) ? Optional.of(line.substring(label.length())) : Optional.empty();
  }

  private static String read() {
    try (InputStream in =
        Objects.requireNonNull(Templates.class.getResourceAsStream("templates.txt"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
