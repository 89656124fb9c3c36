package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * What a command takes. Both its parser and its help are made from this.
 *
 * @param synopsis what follows the command's name
 * @param summary one line, which also stands in the list of commands
 * @param epilogue the end of the help, with examples
 */
record Usage(
    String name, String synopsis, String summary, List<Section> sections, String epilogue) {

  record Section(String title, List<Flag> flags) {}

  private static final int HELP_COLUMN = 30;

  List<Flag> flags() {
    var flags = new ArrayList<Flag>();
    sections.forEach(section -> flags.addAll(section.flags()));
    return flags;
  }

  String help() {
    var help =
        new StringBuilder("Usage: sluice " + name + " " + synopsis + "\n\n" + summary + "\n");
    for (Section section : sections) {
      help.append('\n').append(section.title()).append(":\n");
      for (Flag flag : section.flags()) {
        String letter = flag.letter() == null ? "    " : "-" + flag.letter() + ", ";
        String parameter = flag.parameter() == null ? "" : " " + flag.parameter();
        String spelling = "  " + letter + flag + parameter;
        help.append(spelling)
            .append(" ".repeat(Math.max(2, HELP_COLUMN - spelling.length())))
            .append(flag.help().replace("\n", "\n" + " ".repeat(HELP_COLUMN)))
            .append('\n');
      }
    }
    return help + "\n" + epilogue;
  }
}
