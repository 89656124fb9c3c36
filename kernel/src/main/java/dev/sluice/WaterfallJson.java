package dev.sluice;

import dev.sluice.internal.TextBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a waterfall as indented JSON. */
final class WaterfallJson {
  private WaterfallJson() {}

  static String of(Waterfall waterfall) {
    List<String> members = new ArrayList<>();
    members.add("\"initial_count\": " + waterfall.initialCount());
    members.add(
        "\"filters\": "
            + block("[", waterfall.filters().stream().map(WaterfallJson::step).toList(), "]"));
    members.add("\"final_count\": " + waterfall.finalCount());
    Waterfall.KeyMiss miss = waterfall.miss();
    if (miss != null) {
      members.add("\"miss\": " + miss(miss));
    }
    return block("{", members, "}");
  }

  private static String step(Waterfall.StepCount step) {
    List<String> members = new ArrayList<>();
    members.add("\"expression\": " + quote(step.expression()));
    members.add("\"before_count\": " + step.beforeCount());
    members.add("\"after_count\": " + step.afterCount());
    members.add("\"removed_count\": " + step.removedCount());
    members.add("\"null_count\": " + step.nullCount());
    String error = step.error();
    if (error != null) {
      members.add("\"error\": " + quote(error));
    }
    return block("{", members, "}");
  }

  private static String miss(Waterfall.KeyMiss miss) {
    return block(
        "{",
        List.of(
            "\"step\": " + (miss.step() + 1),
            "\"row\": " + (miss.rowIndex() + 1),
            "\"key\": " + quote(miss.key()),
            "\"action\": " + quote(miss.action().name().toLowerCase(Locale.ROOT))),
        "}");
  }

  private static String block(String open, List<String> members, String close) {
    return members.isEmpty()
        ? open + close
        : open + "\n" + String.join(",\n", members).indent(2) + close;
  }

  private static String quote(String text) {
    return new TextBuffer().append(text).quoteAsJson(0).toString();
  }
}
