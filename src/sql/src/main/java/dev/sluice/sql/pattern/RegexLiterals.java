package dev.sluice.sql.pattern;

import dev.sluice.sql.pattern.RegexTree.Capture;
import dev.sluice.sql.pattern.RegexTree.Choice;
import dev.sluice.sql.pattern.RegexTree.Repeat;
import dev.sluice.sql.pattern.RegexTree.Sequence;
import java.util.ArrayList;
import java.util.List;

/**
 * The literal text that a regular expression asks for.
 *
 * @param choices lists of texts, such that every match contains one text of each list
 * @param suffice whether there is one list, and each of its texts is a match
 */
public record RegexLiterals(List<List<String>> choices, boolean suffice) {
  /** Each text of a choice is a search of its own. */
  private static final int MOST_TEXTS = 4;

  private static final RegexLiterals NONE = new RegexLiterals(List.of(), false);

  /** It gives none for a pattern that fails sooner, at the start of a text, than a search would. */
  public static RegexLiterals of(String pattern) {
    RegexTree tree = RegexParser.parse(pattern);
    return tree.isAnchored() ? NONE : of(tree);
  }

  private static RegexLiterals of(RegexTree tree) {
    return switch (tree) {
      case CharacterSet set when isLiteral(set) ->
          new RegexLiterals(List.of(List.of(Character.toString(set.literal))), true);
      case Capture capture -> of(capture.body());
      case Repeat repeat when repeat.least() > 0 ->
          new RegexLiterals(of(repeat.body()).choices(), false);
      case Choice choice -> either(choice.parts().stream().map(RegexLiterals::of).toList());
      case Sequence sequence -> joined(sequence.parts());
      default -> NONE;
    };
  }

  /** The replacement character also matches bytes that are not UTF-8. */
  private static boolean isLiteral(CharacterSet set) {
    return set.literal >= 0 && set.literal != 0xFFFD;
  }

  private static RegexLiterals either(List<RegexLiterals> options) {
    List<String> texts = new ArrayList<>();
    for (RegexLiterals option : options) {
      if (option.choices().isEmpty()) {
        return NONE;
      }
      texts.addAll(option.choices().getFirst());
    }
    return texts.size() > MOST_TEXTS
        ? NONE
        : new RegexLiterals(List.of(texts), options.stream().allMatch(RegexLiterals::suffice));
  }

  private static RegexLiterals joined(List<RegexTree> parts) {
    List<List<String>> choices = new ArrayList<>();
    List<StringBuilder> run = List.of(new StringBuilder());
    boolean whole = true;
    for (RegexTree part : parts) {
      RegexLiterals next = of(part);
      if (!next.suffice() || run.size() * next.choices().getFirst().size() > MOST_TEXTS) {
        whole = false;
        choices.add(texts(run));
        run = List.of(new StringBuilder());
      }
      if (next.suffice()) {
        run = extended(run, next.choices().getFirst());
      } else {
        choices.addAll(next.choices());
      }
    }
    choices.add(texts(run));
    choices.removeIf(choice -> choice.contains(""));
    return new RegexLiterals(choices, whole && !choices.isEmpty());
  }

  private static List<StringBuilder> extended(List<StringBuilder> run, List<String> endings) {
    List<StringBuilder> longer = new ArrayList<>();
    for (StringBuilder text : run) {
      for (String ending : endings) {
        longer.add((endings.size() == 1 ? text : new StringBuilder(text)).append(ending));
      }
    }
    return longer;
  }

  private static List<String> texts(List<StringBuilder> run) {
    return run.stream().map(StringBuilder::toString).toList();
  }
}
