package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.sql.functions.Functions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The expressions that are held against Spark: the written ones, and seeded random ones. */
final class Corpus {
  private static final Pattern CHOICE = Pattern.compile("\\$\\{((?:[^{}]|\\{[^{}]*})*+)}");
  private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");
  private static final String ODD_LITERALS =
      "NULL ; 0 ; -1 ; 2 ; 40 ; 3Y ; 5L ; 2.5 ; 1e300 ; 0.1F ; '' ; 'a' ; '2' ; '1.5' ; 'year' ; 'yyyy'"
          + " ; 'UTC' ; '2024-02-29' ; X'61' ; true ; DATE '0001-01-01' ; TIME '23:59:59.5'"
          + " ; INTERVAL 1 DAY ; INTERVAL 13 MONTHS ; array() ; array(NULL) ; array(d) ; map() ; struct(i)";

  private final Map<String, List<String>> leaves = new HashMap<>();
  private final Map<String, List<String>> operations = new HashMap<>();
  private final Random random;

  private Corpus(long seed) {
    random = new Random(seed);
    for (String line : lines("templates.txt")) {
      String[] parts = line.split(": | = ", 2);
      (line.charAt(parts[0].length()) == ':' ? leaves : operations)
          .computeIfAbsent(parts[0], _ -> new ArrayList<>())
          .addAll(List.of(parts[1].split(" ; ")));
    }
  }

  static List<String> lines(String resource) {
    try (InputStream in = Corpus.class.getResourceAsStream("/" + resource)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> written() {
    Map<String, String> names = new HashMap<>();
    List<String> expressions = new ArrayList<>();
    for (String line : lines("corpus.txt")) {
      if (line.matches("\\$[A-Z]+ = .*")) {
        names.put(line.substring(0, line.indexOf(' ')), line.substring(line.indexOf('=') + 2));
      } else {
        for (var name : names.entrySet()) {
          line = line.replace(name.getKey(), name.getValue());
        }
        expand(line, expressions);
      }
    }
    return expressions;
  }

  /** The written expressions, with a failing constant put into each name or literal in turn. */
  static List<String> spoilt() {
    Pattern operand = Pattern.compile("'[^']*'|\"[^\"]*\"|\\b\\w++(?!\\()");
    return written().stream()
        .flatMap(
            sql ->
                operand
                    .matcher(sql)
                    .results()
                    // Spark may drop an operand of NULL's type, a documented difference.
                    .filter(found -> !found.group().equals("NULL"))
                    .map(
                        found ->
                            sql.substring(0, found.start())
                                + ("array(" + found.group() + ")[i + int(1 / 0)]")
                                + sql.substring(found.end())))
        .distinct()
        .toList();
  }

  /** A broken bar in a choice stands for a bar that is part of the expression. */
  private static void expand(String line, List<String> expressions) {
    Matcher choice = CHOICE.matcher(line);
    if (!choice.find()) {
      expressions.add(line.replace('¦', '|'));
      return;
    }
    for (String option : choice.group(1).split("\\|", -1)) {
      expand(
          line.substring(0, choice.start()) + option + line.substring(choice.end()), expressions);
    }
  }

  /** Distinct, well-typed expressions, of which half are conditions. */
  static List<String> random(long seed, int count) {
    Corpus corpus = new Corpus(seed);
    return Stream.generate(
            () ->
                corpus.grow(
                    corpus.random.nextBoolean() ? "bool" : "any", 1 + corpus.random.nextInt(4)))
        .distinct()
        .limit(count)
        .toList();
  }

  /** Functions, operators and casts on operands of any type, most of which make no sense. */
  static List<String> untyped(long seed, int count) {
    Random random = new Random(seed);
    Function<List<String>, String> pick = items -> items.get(random.nextInt(items.size()));
    List<String> operands = new ArrayList<>(List.of(ODD_LITERALS.split(" ; ")));
    List<String> types = new ArrayList<>();
    for (String line : lines("columns.txt")) {
      String[] parts = line.split(" +\\| ", 3);
      operands.add(parts[0]);
      types.add(parts[1]);
    }
    List<String> shapes = new ArrayList<>();
    for (Functions.Entry entry : Functions.listed()) {
      for (int n = Math.max(1, entry.fewest()); n <= Math.min(entry.most(), 4); n++) {
        shapes.add(
            entry.names().getFirst()
                + "("
                + String.join(", ", Collections.nCopies(n, "<x>"))
                + ")");
      }
    }
    for (String operator : "+ - * / % div & | << || = < <=> AND LIKE".split(" ", -1)) {
      shapes.addAll(Collections.nCopies(3, "<x> " + operator + " <x>"));
    }
    for (String type : types) {
      shapes.addAll(List.of("CAST(<x> AS " + type + ")", "TRY_CAST(<x> AS " + type + ")"));
    }
    shapes.addAll(List.of("<x> IN (<x>, <x>)", "<x> BETWEEN <x> AND <x>", "<x>[<x>]", "- <x>"));
    return Stream.generate(
            () ->
                HOLE.matcher(pick.apply(shapes))
                    .replaceAll(_ -> Matcher.quoteReplacement(pick.apply(operands))))
        .limit(count)
        .toList();
  }

  private String grow(String kind, int depth) {
    List<String> simple = leaves.get(kind);
    List<String> compound = operations.get(kind);
    if (compound == null || (simple != null && depth <= 0)) {
      return simple.get(random.nextInt(simple.size()));
    }
    String template = compound.get(random.nextInt(compound.size()));
    if (simple == null) {
      return grow(template.substring(1, template.length() - 1), depth);
    }
    String grown =
        HOLE.matcher(template)
            .replaceAll(
                hole ->
                    Matcher.quoteReplacement(grow(hole.group(1), depth - 1 - random.nextInt(2))));
    return "(" + grown.replace("--", "- -") + ")";
  }
}
