package dev.sluice.sql.pattern;

import java.util.List;

/** A parsed regular expression. */
sealed interface RegexTree
    permits CharacterSet,
        Anchor,
        RegexTree.Sequence,
        RegexTree.Choice,
        RegexTree.Capture,
        RegexTree.Repeat,
        RegexTree.Irregular {

  record Sequence(List<RegexTree> parts) implements RegexTree {}

  record Choice(List<RegexTree> parts) implements RegexTree {}

  record Capture(RegexTree body, int group) implements RegexTree {}

  record Repeat(RegexTree body, int least, int most, boolean lazy) implements RegexTree {
    static final int UNBOUNDED = Integer.MAX_VALUE;
  }

  /** A part that is left to Java, such as a back reference or a lookahead. */
  record Irregular() implements RegexTree {}

  default List<RegexTree> parts() {
    return switch (this) {
      case Capture capture -> List.of(capture.body());
      case Repeat repeat -> List.of(repeat.body());
      default -> List.of();
    };
  }

  default boolean mayBeEmpty() {
    return switch (this) {
      case CharacterSet _ -> false;
      case Choice _ -> parts().stream().anyMatch(RegexTree::mayBeEmpty);
      case Repeat repeat when repeat.least() == 0 -> true;
      default -> parts().stream().allMatch(RegexTree::mayBeEmpty);
    };
  }

  /** Whether a match can start only where the text does. */
  default boolean isAnchored() {
    return switch (this) {
      case Choice _ -> parts().stream().allMatch(RegexTree::isAnchored);
      case Sequence _, Capture _ -> !parts().isEmpty() && parts().getFirst().isAnchored();
      default -> this == Anchor.START;
    };
  }

  /** The highest number of a group within it, or 0. */
  default int lastGroup() {
    int last = this instanceof Capture capture ? capture.group() : 0;
    for (RegexTree part : parts()) {
      last = Math.max(last, part.lastGroup());
    }
    return last;
  }
}
