package dev.sluice.sql.pattern;

import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.pattern.Backtracker.GaveUp;
import dev.sluice.sql.pattern.RegexTree.Repeat;
import org.jspecify.annotations.Nullable;

/**
 * The functions of a regular expression, whose arguments are a text, the pattern and one more. Each
 * tries the {@link Backtracker}, and starts again with Java if that gives up. One thread uses it.
 */
public final class Regex {
  private final JavaMatches java;
  private final @Nullable Backtracker own;

  /** Java may keep what a group took in a round of a repeat that it went back on. */
  private final boolean repeatsGroup;

  private final Gaps gaps = new Gaps();
  private final Slots lastReplacement = new Slots(Type.STRING);
  private @Nullable Replacement replacement;

  private Regex(JavaMatches java, RegexTree tree) {
    this.java = java;
    Nfa nfa = Nfa.of(tree);
    own = nfa == null || nfa.groups > Backtracker.MOST_GROUPS ? null : new Backtracker(nfa);
    repeatsGroup = repeatsGroup(tree);
  }

  /** For a pattern that will meet many texts. */
  public static Regex compiled(String pattern) {
    return new Regex(new JavaMatches(pattern), RegexParser.parse(pattern));
  }

  /** For a pattern that may change with every row. */
  public static Regex plain(String pattern) {
    return new Regex(new JavaMatches(pattern), new RegexTree.Irregular());
  }

  /** For {@link #occursIn} alone. */
  public static Regex forSearch(String pattern) {
    return new Regex(JavaMatches.forSearch(pattern), new RegexTree.Irregular());
  }

  private static boolean repeatsGroup(RegexTree tree) {
    return (tree instanceof Repeat repeat && (repeat.least() > 0 || repeat.most() != 1))
        ? tree.lastGroup() > 0
        : tree.parts().stream().anyMatch(Regex::repeatsGroup);
  }

  public boolean occursIn(Slots texts, int i, Slots out) {
    return java.reset(texts, i, out).find();
  }

  private Matches matches(Slots texts, int i, Slots out, boolean readsGroups) {
    return own != null && !(readsGroups && repeatsGroup) && own.reset(texts, i)
        ? own
        : java.reset(texts, i, out);
  }

  public void count(Slots[] in, Slots out, int i) {
    try {
      out.longs[i] = count(matches(in[0], i, out, false));
    } catch (GaveUp e) {
      out.longs[i] = count(java.reset(in[0], i, out));
    }
  }

  private int count(Matches matches) {
    matches.findGaps(gaps, Integer.MAX_VALUE);
    return gaps.count() - 1;
  }

  public void extract(Slots[] in, Slots out, int i) {
    int group = in[2].intAt(i);
    try {
      extract(matches(in[0], i, out, group != 0), group, out, i);
    } catch (GaveUp e) {
      extract(java.reset(in[0], i, out), group, out, i);
    }
  }

  private static void extract(Matches matches, int group, Slots out, int i) {
    out.begin(i);
    if (matches.find()) {
      matches.appendGroup(out, i, checked(matches, group));
    }
  }

  /** The first match, or NULL if there is none or it is empty. */
  public void substring(Slots[] in, Slots out, int i) {
    extract(in, out, i);
    if (out.length(i) == 0) {
      out.setNull(i);
    }
  }

  public void extractAll(Slots[] in, Slots out, int i) {
    int group = in[2].intAt(i);
    try {
      extractAll(matches(in[0], i, out, group != 0), group, out, i);
    } catch (GaveUp e) {
      extractAll(java.reset(in[0], i, out), group, out, i);
    }
  }

  private static void extractAll(Matches matches, int group, Slots out, int i) {
    out.begin(i);
    while (matches.find()) {
      int slot = out.addElement(i);
      out.elements().begin(slot);
      matches.appendGroup(out.elements(), slot, checked(matches, group));
    }
  }

  private static int checked(Matches matches, int group) {
    if (group < 0 || group > matches.groupCount()) {
      throw new RowFailure("the pattern has no group " + group);
    }
    return group;
  }

  public void split(Slots[] in, Slots out, int i) {
    int limit = in[2].intAt(i) > 0 ? in[2].intAt(i) : Integer.MAX_VALUE;
    if (in[1].length(i) == 0) {
      splitCharacters(in[0].string(i), limit, out, i);
      return;
    }
    try {
      split(matches(in[0], i, out, false), limit, out, i);
    } catch (GaveUp e) {
      split(java.reset(in[0], i, out), limit, out, i);
    }
  }

  private void split(Matches matches, int limit, Slots out, int i) {
    matches.findGaps(gaps, limit);
    // An empty match at the start makes no empty part.
    int first = gaps.count() > 1 && gaps.start(1) == 0 ? 1 : 0;
    gaps.close((long) limit + first, matches.length());
    out.begin(i);
    matches.setGaps(gaps, first, out.elements(), out.addElements(i, gaps.count() - first));
  }

  /** An empty pattern splits between characters, with no empty part after the last. */
  private static void splitCharacters(String text, int limit, Slots out, int i) {
    out.begin(i);
    int from = 0;
    while (out.length(i) + 1 < limit
        && from < text.length()
        && text.offsetByCodePoints(from, 1) < text.length()) {
      int next = text.offsetByCodePoints(from, 1);
      out.elements().setString(out.addElement(i), text.substring(from, next));
      from = next;
    }
    out.elements().setString(out.addElement(i), text.substring(from));
  }

  public void replace(Slots[] in, Slots out, int i) {
    Replacement simple = own == null ? null : replacement(in[2], i);
    if (simple != null
        && matches(in[0], i, out, simple.hasGroups()) instanceof Backtracker matches
        && (simple.hasGroups()
            ? replace(matches, simple, out, i)
            : replace(matches, simple.text(), in[0], out, i))) {
      return;
    }
    if (occursIn(in[0], i, out)) {
      out.setString(i, java.replaceRest(in[2].string(i), in[0].length(i)));
    } else {
      out.copy(i, in[0], i);
    }
  }

  private @Nullable Replacement replacement(Slots written, int i) {
    if (lastReplacement.count == 0 || !Utf8.equal(written, i, lastReplacement, 0)) {
      lastReplacement.reset(1).copy(0, written, i);
      replacement = Replacement.of(written.string(i), java.groupCount());
    }
    return replacement;
  }

  /** Returns false if it gives up, or if the result grows so that Java may refuse it. */
  private boolean replace(Backtracker matches, byte[] replacement, Slots texts, Slots out, int i) {
    try {
      matches.findGaps(gaps, Integer.MAX_VALUE);
    } catch (GaveUp e) {
      return false;
    }
    gaps.close(Integer.MAX_VALUE, matches.length());
    boolean fits = (long) gaps.count() * replacement.length <= TextEdits.MAX_VALUE_BYTES;
    if (fits) {
      gaps.join(texts.bytes, texts.starts[i], replacement, out, i);
    }
    return fits;
  }

  private static boolean replace(Backtracker matches, Replacement replacement, Slots out, int i) {
    out.begin(i);
    int from = 0;
    try {
      while (matches.find()) {
        matches.appendTo(out, i, from, matches.start(0));
        replacement.appendTo(out, i, matches);
        from = matches.end(0);
        if (out.length(i) > TextEdits.MAX_VALUE_BYTES) {
          out.byteCount = out.starts[i];
          return false;
        }
      }
    } catch (GaveUp e) {
      return false;
    }
    matches.appendTo(out, i, from, matches.length());
    return true;
  }
}
