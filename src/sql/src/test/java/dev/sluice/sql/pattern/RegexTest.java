package dev.sluice.sql.pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Repeated;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Like;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the matchers against java.util.regex, on random patterns and texts. */
class RegexTest {
  private static final int PATTERNS = Integer.getInteger("patterns", 1_500);
  private static final int TEXTS = 70;

  private static final String[] ATOMS =
      """
      a a a a b b b c ab B 1 _ é É € 😀 . . \\. \\n \\r \\x20 \\d \\w \\W \\s \\S \\h \\v \\pL \\P{Ll} \\u00e9
      \\x{1F600} [ab] [^a] [a-c1] [^\\s] []a] [^]a] [a-z&&[^b]] [a[é]] [+-[b]] [\\]b] [é-€] \\Qa.\\E ] } \\0141
      ^ $ \\A \\z \\Z \\b \\B \\R \\G \\1 (?i) (?-i) (?s) (?m) (?iu) \\uFFFD
      """
          .split("\\s");
  private static final String[] OPENINGS = "( ( ( ( (?: (?: (?: (?i: (?<g> (?= (?<! (?>".split(" ");
  private static final String[] QUANTIFIERS =
      "* * + + ? ? *? +? ?? {2} {0} {1} {0,1} {1,3} {2,} {0,2}? {1,}? *+".split(" ");
  private static final String[] CHARACTERS =
      "a a a b b c A B 1 _ . ] é É € \n \r \r\n \u0085 \u2028 \u0301 😀".split(" ");

  private final Random random = new Random(Integer.getInteger("seed", 14));

  private String any(String[] options) {
    return options[random.nextInt(options.length)];
  }

  private String several(int most, String separator, Supplier<String> part) {
    return Stream.generate(part)
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining(separator));
  }

  private String pattern(int depth) {
    Supplier<String> term =
        () ->
            (depth > 0 && random.nextInt(4) == 0
                    ? any(OPENINGS) + pattern(depth - 1) + ")"
                    : any(ATOMS))
                + (random.nextInt(3) == 0 ? any(QUANTIFIERS) : "");
    String first = term.get() + several(3, "", term);
    return random.nextInt(4) > 0
        ? first
        : first + "|" + several(2, "|", () -> several(3, "", term));
  }

  /** Some blocks are all ASCII, and some texts are long or not UTF-8. */
  private Slots texts() {
    Slots texts = new Slots(Type.STRING).reset(TEXTS);
    int alphabet = random.nextBoolean() ? 12 : CHARACTERS.length;
    for (int i = 0; i < TEXTS; i++) {
      int letters = random.nextInt(1, alphabet + 1);
      byte[] text =
          several(
                  i % 20 == 0 ? 150 : 12,
                  "",
                  () -> random.nextInt(9) == 0 ? " " : CHARACTERS[random.nextInt(letters)])
              .getBytes(UTF_8);
      if (alphabet > 12 && text.length > 0 && random.nextInt(20) == 0) {
        text[random.nextInt(text.length)] = (byte) (random.nextBoolean() ? 0xFF : 0xC3);
      }
      texts.setBytes(i, text);
    }
    return texts;
  }

  private void forEachPattern(BiConsumer<Pattern, Slots> check) {
    for (int n = 0; n < PATTERNS; n++) {
      Pattern pattern;
      try {
        pattern = Pattern.compile(pattern(2));
      } catch (PatternSyntaxException e) {
        continue;
      }
      check.accept(pattern, texts());
    }
  }

  private static void assertEach(
      Object pattern, Slots texts, IntFunction<Object> actual, Function<String, Object> expected) {
    for (int i = 0; i < TEXTS; i++) {
      Object value = actual.apply(i);
      if (value != null && !value.equals(expected.apply(texts.string(i)))) {
        assertThat(value)
            .as("/%s/ on '%s'", pattern, texts.string(i))
            .isEqualTo(expected.apply(texts.string(i)));
      }
    }
  }

  /** Gives null for a row on which Java ran out of steps. */
  private static IntFunction<Object> run(
      Kernel.Prepared<Regex> function, Type type, Pattern pattern, Slots texts, Constant third) {
    Slots out = new Slots(type).reset(TEXTS);
    Slots[] in = {texts, repeated(Constant.of(pattern.pattern())), repeated(third)};
    function.with(Regex.compiled(pattern.pattern())).apply(in, out);
    return i -> out.failed(i) && out.reason(i).contains("too many") ? null : value(out, i);
  }

  private static Slots repeated(Constant constant) {
    return new Repeated(constant.value()).times(TEXTS).unpacked();
  }

  private static Object value(Slots out, int i) {
    assertThat(out.has(i)).isTrue();
    return switch (out.storage) {
      case BYTES -> out.string(i);
      case LIST ->
          IntStream.range(out.starts[i], out.ends[i]).mapToObj(out.elements()::string).toList();
      default -> out.longs[i];
    };
  }

  /** Half a surrogate pair has no UTF-8. */
  private static String encoded(String text) {
    return new String(Objects.requireNonNullElse(text, "").getBytes(UTF_8), UTF_8);
  }

  @Test
  void searches() {
    List<Pattern> regular = new ArrayList<>();
    forEachPattern(
        (pattern, texts) -> {
          Supplier<Kernel> kernels = RegexSearch.kernels(pattern.pattern());
          if (kernels == null) {
            return;
          }
          regular.add(pattern);
          Slots out = new Slots(Type.BOOLEAN).reset(TEXTS);
          kernels.get().apply(new Slots[] {texts}, out);
          Nfa nfa = Nfa.of(RegexParser.parse(pattern.pattern()));
          IntFunction<Object> walked =
              i -> texts.string(i).contains("😀") ? null : RegexSearch.walk(nfa, texts.string(i));
          IntFunction<Object> found = i -> Bits.get(out.lanes.truths(), i);
          for (IntFunction<Object> answers : List.of(walked, found)) {
            // Java itself may take for ever on a long text.
            assertEach(
                pattern,
                texts,
                i -> texts.length(i) > 24 && nfa.groups > 1 ? null : answers.apply(i),
                text -> pattern.matcher(text).find());
          }
        });
    assertThat(regular).hasSizeGreaterThan(PATTERNS / 4);
  }

  @Test
  void everyMatchHasTheLiterals() {
    forEachPattern(
        (pattern, texts) -> {
          RegexLiterals literals = RegexLiterals.of(pattern.pattern());
          IntFunction<Object> verdict =
              i -> {
                boolean has =
                    literals.choices().stream()
                        .allMatch(choice -> choice.stream().anyMatch(texts.string(i)::contains));
                return ((has && !literals.suffice()) || texts.length(i) > 24) ? null : has;
              };
          assertEach(pattern, texts, verdict, text -> pattern.matcher(text).find());
        });
  }

  @Test
  void extractsAndCounts() {
    forEachPattern(
        (pattern, texts) -> {
          int group = random.nextInt(pattern.matcher("").groupCount() + 1);
          Function<String, List<String>> all =
              text -> pattern.matcher(text).results().map(m -> encoded(m.group(group))).toList();
          Constant index = Constant.of(group);
          assertEach(
              pattern,
              texts,
              run(Regex::extractAll, Type.array(Type.STRING), pattern, texts, index),
              all::apply);
          assertEach(
              pattern,
              texts,
              run(Regex::extract, Type.STRING, pattern, texts, index),
              text ->
                  Stream.of(pattern.matcher(text))
                      .filter(m -> m.find())
                      .map(m -> encoded(m.group(group)))
                      .findAny()
                      .orElse(""));
          assertEach(
              pattern,
              texts,
              run(Regex::count, Type.INT, pattern, texts, index),
              text -> (long) all.apply(text).size());
        });
  }

  @Test
  void replacesAndSplits() {
    forEachPattern(
        (pattern, texts) -> {
          String last = "$" + pattern.matcher("").groupCount();
          String replacement = any(new String[] {"", "é", "<$0>", "\\$" + last + "\\\\", "$00"});
          assertEach(
              pattern,
              texts,
              run(Regex::replace, Type.STRING, pattern, texts, Constant.of(replacement)),
              text -> encoded(pattern.matcher(text).replaceAll(replacement)));
          int limit = random.nextBoolean() ? -1 : random.nextInt(1, 4);
          assertEach(
              pattern,
              texts,
              run(Regex::split, Type.array(Type.STRING), pattern, texts, Constant.of(limit)),
              text -> Stream.of(pattern.split(text, limit)).map(RegexTest::encoded).toList());
        });
  }

  @Test
  void likeIsARegularExpression() {
    String[] parts = {"%", "%", "_", "_", "a", "a", "b", "é", "€", "aaaa", " "};
    for (int n = 0; n < PATTERNS; n++) {
      String written = several(5, "", () -> any(parts));
      Pattern pattern =
          Pattern.compile(written.replaceAll("%+", ".*").replace('_', '.'), Pattern.DOTALL);
      Like like = new Like(written, '\\');
      Slots texts = texts();
      // The rows of a block need not lie in order.
      int step = random.nextBoolean() ? 1 : 33;
      Boolean[] answers = new Boolean[TEXTS];
      for (int k = 0; k < TEXTS; k++) {
        int i = k * step % TEXTS;
        answers[i] = texts.string(i).contains("\uFFFD") ? null : like.matches(texts, i, texts);
      }
      assertEach(written, texts, i -> answers[i], text -> pattern.matcher(text).matches());
    }
  }

  @Test
  void aPatternWithMoreStatesThanTheTableHoldsIsStillFound() {
    Pattern pattern = Pattern.compile("a[ab]{14}c");
    Kernel kernel = RegexSearch.kernels(pattern.pattern()).get();
    Slots texts = new Slots(Type.STRING).reset(TEXTS);
    for (int i = 0; i < TEXTS; i++) {
      texts.setString(i, several(1_000, "", () -> random.nextBoolean() ? "a" : "b") + "c");
    }
    Slots out = new Slots(Type.BOOLEAN).reset(TEXTS);
    kernel.apply(new Slots[] {texts}, out);
    assertEach(
        pattern, texts, i -> Bits.get(out.lanes.truths(), i), text -> pattern.matcher(text).find());
  }
}
