package dev.sluice;

import java.util.List;

/** Spells nested conditions, for the waterfall. */
final class ConditionText {
  private ConditionText() {}

  static String of(Condition condition) {
    StringBuilder text = new StringBuilder();
    append(text, condition, 0);
    return text.toString();
  }

  private static void append(StringBuilder text, Condition condition, int depth) {
    if (depth > Condition.MAX_DEPTH) {
      text.append("...");
      return;
    }
    switch (condition) {
      case Condition.And and -> join(text, and.terms(), " and ", "TRUE", depth);
      case Condition.Or or -> join(text, or.terms(), " or ", "FALSE", depth);
      case Condition.Not not -> append(text.append("not "), not.term(), depth + 1);
      default -> text.append(condition);
    }
  }

  private static void join(
      StringBuilder text, List<Condition> terms, String word, String ifNone, int depth) {
    text.append(depth > 0 ? "(" : "").append(terms.isEmpty() ? ifNone : "");
    for (int i = 0; i < terms.size(); i++) {
      append(text.append(i > 0 ? word : ""), terms.get(i), depth + 1);
    }
    text.append(depth > 0 ? ")" : "");
  }
}
