package dev.sluice.sql.pattern;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.expression.Slots;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands in place of a match: texts, with groups between them. */
final class Replacement {
  private final byte[][] texts;
  private final int[] groups;

  private Replacement(List<byte[]> texts, List<Integer> groups) {
    this.texts = texts.toArray(byte[][]::new);
    this.groups = groups.stream().mapToInt(group -> group).toArray();
  }

  /** Returns null for one that is invalid, or has a group that is not named by one digit. */
  static @Nullable Replacement of(String written, int groupCount) {
    List<byte[]> texts = new ArrayList<>();
    List<Integer> groups = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < written.length(); at++) {
      char c = written.charAt(at);
      if ((c == '\\' || c == '$') && ++at == written.length()) {
        return null;
      } else if (c != '$') {
        text.append(written.charAt(at));
      } else if (digit(written, at) > groupCount || digit(written, at + 1) < Integer.MAX_VALUE) {
        return null;
      } else {
        texts.add(text.toString().getBytes(UTF_8));
        groups.add(digit(written, at));
        text.setLength(0);
      }
    }
    texts.add(text.toString().getBytes(UTF_8));
    return new Replacement(texts, groups);
  }

  private static int digit(String text, int at) {
    char c = at < text.length() ? text.charAt(at) : ' ';
    return c >= '0' && c <= '9' ? c - '0' : Integer.MAX_VALUE;
  }

  boolean hasGroups() {
    return groups.length > 0;
  }

  /** All of one that has no groups. */
  byte[] text() {
    return texts[0];
  }

  void appendTo(Slots out, int i, Matches match) {
    for (int k = 0; k < texts.length; k++) {
      if (texts[k].length > 0) {
        out.append(i, texts[k], 0, texts[k].length);
      }
      if (k < groups.length) {
        match.appendGroup(out, i, groups[k]);
      }
    }
  }
}
